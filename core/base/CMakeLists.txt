add_library(base STATIC)
seckill_sources(base)
seckill_use(base libsodium json-c libutf8proc inih)
target_include_directories(base PUBLIC ..)
