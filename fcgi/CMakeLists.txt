add_executable(seckill-fcgi)
seckill_sources(seckill-fcgi)
seckill_use(seckill-fcgi fcgi)
seckill_use_core(seckill-fcgi)
target_include_directories(seckill-fcgi PRIVATE .)

# Each handlers/NAME.c defines NAME_routes. Together they are the route table.
seckill_list(seckill-fcgi handlers)
