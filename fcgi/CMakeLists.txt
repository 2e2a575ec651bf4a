add_executable(seckill-fcgi)
seckill_sources(seckill-fcgi)
seckill_use(seckill-fcgi fcgi)
seckill_use_core(seckill-fcgi)
target_include_directories(seckill-fcgi PRIVATE .)

# Each handlers/NAME.c defines NAME_routes. Together they are the route table.
seckill_list(seckill-fcgi handlers)

# libfcgi allocates some twenty times a request, so this saves a tenth of a rush process's time.
# The sanitizers bring an allocator of their own.
if(NOT SECKILL_TESTS)
    find_package(mimalloc REQUIRED)
    target_link_libraries(seckill-fcgi PRIVATE mimalloc)
endif()
