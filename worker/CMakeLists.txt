# Each jobs/NAME.c defines NAME_job.
file(GLOB job_files CONFIGURE_DEPENDS jobs/*.c)
set(jobs "")
foreach(job_file IN LISTS job_files)
    get_filename_component(job "${job_file}" NAME_WE)
    string(APPEND jobs " X(${job})")
endforeach()
file(CONFIGURE OUTPUT generated/jobs.h CONTENT "#define JOB_LIST(X)${jobs}\n")

add_executable(seckill-worker)
seckill_sources(seckill-worker)
seckill_use_core(seckill-worker)
target_include_directories(seckill-worker PRIVATE . "${CMAKE_CURRENT_BINARY_DIR}/generated")
