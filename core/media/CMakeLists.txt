add_library(media STATIC)
seckill_sources(media)
seckill_use(media libcmark qrcodegen)
target_link_libraries(media PUBLIC shop)
