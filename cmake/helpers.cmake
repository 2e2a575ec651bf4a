find_package(PkgConfig REQUIRED)

# Each folder of core/ is one library, of the same name.
file(GLOB core_libraries RELATIVE "${PROJECT_SOURCE_DIR}/core" CONFIGURE_DEPENDS
     "${PROJECT_SOURCE_DIR}/core/*/CMakeLists.txt")
list(TRANSFORM core_libraries REPLACE "/.*" "")

# seckill_sources(TARGET): every C file in and below the current folder belongs to TARGET.
function(seckill_sources target)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
    target_sources(${target} PRIVATE ${sources})
endfunction()

# seckill_use(TARGET PACKAGE...): links libraries by their pkg-config names.
function(seckill_use target)
    foreach(package IN LISTS ARGN)
        pkg_check_modules(${package} REQUIRED QUIET IMPORTED_TARGET GLOBAL ${package})
        target_link_libraries(${target} PUBLIC PkgConfig::${package})
    endforeach()
endfunction()

# seckill_embed(TARGET NAME PATTERN...): defines `const EmbeddedFile NAME[]`, sorted by path.
function(seckill_embed target name)
    file(GLOB files CONFIGURE_DEPENDS ${ARGN})
    set(output "${CMAKE_CURRENT_BINARY_DIR}/${name}.c")
    set(script "${PROJECT_SOURCE_DIR}/cmake/embed.cmake")
    add_custom_command(OUTPUT "${output}" DEPENDS ${files} "${script}" VERBATIM
        COMMAND "${CMAKE_COMMAND}" "-DNAME=${name}" "-DFILES=${files}" "-DOUTPUT=${output}"
                -P "${script}")
    target_sources(${target} PRIVATE "${output}")
endfunction()

# seckill_use_core(TARGET): links the libraries of core/. The linker drops what is not called.
function(seckill_use_core target)
    target_link_libraries(${target} PRIVATE ${core_libraries})
endfunction()

# seckill_list(TARGET FOLDER): generates FOLDER_list.h, in which FOLDER_LIST(X) is X(NAME) for each
# FOLDER/NAME.c. So adding a route, a job or a command is adding a file.
function(seckill_list target folder)
    file(GLOB files CONFIGURE_DEPENDS "${folder}/*.c")
    list(TRANSFORM files REPLACE ".*/(.*)\\.c$" "X(\\1)")
    list(JOIN files " " rows)
    string(TOUPPER "${folder}" name)
    file(CONFIGURE OUTPUT "generated/${folder}_list.h" CONTENT "#define ${name}_LIST(X) ${rows}\n")
    target_include_directories(${target} PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/generated")
endfunction()
