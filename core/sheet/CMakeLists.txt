add_library(sheet STATIC)
seckill_sources(sheet)
find_library(CSV_LIBRARY csv REQUIRED) # libcsv has no pkg-config file.
target_link_libraries(sheet PUBLIC shop "${CSV_LIBRARY}")
