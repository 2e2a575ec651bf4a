add_library(shop STATIC)
seckill_sources(shop)
target_link_libraries(shop PUBLIC base)
