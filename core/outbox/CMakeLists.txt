# Each channels/NAME.c defines NAME_channel.
file(GLOB channel_files CONFIGURE_DEPENDS channels/*.c)
set(channels "")
foreach(channel_file IN LISTS channel_files)
    get_filename_component(channel "${channel_file}" NAME_WE)
    string(APPEND channels " X(${channel})")
endforeach()
file(CONFIGURE OUTPUT generated/channels.h CONTENT "#define CHANNEL_LIST(X)${channels}\n")

add_library(outbox STATIC)
seckill_sources(outbox)
seckill_use(outbox libcurl)
target_include_directories(outbox PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/generated")
target_link_libraries(outbox PUBLIC providers store pthread)
