add_library(media STATIC)
seckill_sources(media)
seckill_use(media libcmark libexif libjpeg libwebp libwebpdemux qrcodegen spng)
target_link_libraries(media PUBLIC shop)
