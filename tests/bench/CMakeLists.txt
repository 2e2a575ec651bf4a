add_executable(seckill-seed seed.c)
seckill_use_core(seckill-seed)
