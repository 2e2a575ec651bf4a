add_executable(seckill)
seckill_sources(seckill)
seckill_embed(seckill nginx_templates "${PROJECT_SOURCE_DIR}/nginx/*.conf")
seckill_embed(seckill redis_config "${PROJECT_SOURCE_DIR}/deploy/redis.conf")
target_include_directories(seckill PRIVATE .)
seckill_use(seckill zlib)
seckill_use_core(seckill)

# Each commands/NAME.c defines NAME_command.
seckill_list(seckill commands)

# The build tree has the shape of an installation, so the command finds its pages in one way.
file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/share/seckill")
file(CREATE_LINK "${PROJECT_SOURCE_DIR}/html" "${PROJECT_BINARY_DIR}/share/seckill/html" SYMBOLIC)
