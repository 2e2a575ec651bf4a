# Each handlers/NAME.c defines NAME_routes. Together they are the route table.
file(GLOB handler_files CONFIGURE_DEPENDS handlers/*.c)
set(resources "")
foreach(handler_file IN LISTS handler_files)
    get_filename_component(resource "${handler_file}" NAME_WE)
    string(APPEND resources " X(${resource})")
endforeach()
file(CONFIGURE OUTPUT generated/resources.h CONTENT "#define RESOURCE_LIST(X)${resources}\n")

add_executable(seckill-fcgi)
seckill_sources(seckill-fcgi)
seckill_use(seckill-fcgi fcgi)
seckill_use_core(seckill-fcgi)
target_include_directories(seckill-fcgi PRIVATE . "${CMAKE_CURRENT_BINARY_DIR}/generated")
