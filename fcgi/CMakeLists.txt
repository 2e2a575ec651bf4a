add_executable(seckill-fcgi)
seckill_sources(seckill-fcgi)
seckill_use(seckill-fcgi fcgi)
seckill_use_core(seckill-fcgi)
target_include_directories(seckill-fcgi PRIVATE .)

# Each handlers/NAME.c defines NAME_routes. Together they are the route table.
seckill_list(seckill-fcgi handlers)

# libfcgi allocates some twenty times a request, which costs a buy a tenth more in glibc's malloc.
# The sanitizers bring their own.
if(NOT SECKILL_TESTS)
    find_package(mimalloc REQUIRED)
    target_link_libraries(seckill-fcgi PRIVATE mimalloc)
endif()
