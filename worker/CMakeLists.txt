add_executable(seckill-worker)
seckill_sources(seckill-worker)
seckill_use_core(seckill-worker)
target_include_directories(seckill-worker PRIVATE .)

# Each jobs/NAME.c defines NAME_job.
seckill_list(seckill-worker jobs)
