add_library(providers STATIC)
seckill_sources(providers)
seckill_use(providers libcrypto)
target_link_libraries(providers PUBLIC shop)
