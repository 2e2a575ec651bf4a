# A scenario starts a dozen programs. These start a quarter sooner with the sanitizers linked in,
# as clang links them anyway.
if(CMAKE_C_COMPILER_ID STREQUAL "GNU")
    set(built_in_sanitizers -static-libasan -static-libubsan)
endif()
foreach(program seckill seckill-fcgi seckill-worker)
    target_link_options(${program} PRIVATE ${built_in_sanitizers})
endforeach()

# seckill_suite(TARGET FOLDER): a Criterion program made of every C file in and below FOLDER.
function(seckill_suite target folder)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS "${folder}/*.c")
    add_executable(${target} sanitizers.c ${sources})
    target_compile_definitions(${target} PRIVATE SECKILL_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
    # Criterion's assertions declare names inside one another, and its tests have no prototypes.
    target_compile_options(${target} PRIVATE -Wno-shadow -Wno-missing-prototypes)
    target_link_libraries(${target} PUBLIC ${core_libraries})
    target_link_options(${target} PRIVATE ${built_in_sanitizers})
    seckill_use(${target} criterion)
    add_test(NAME ${target} COMMAND ${target})
    set_tests_properties(${target} PROPERTIES TIMEOUT 600 FAIL_REGULAR_EXPRESSION "Tested: 0 ")
endfunction()

seckill_suite(unit-tests unit)

seckill_suite(scenario-tests scenario)
seckill_use(scenario-tests libcurl)
add_dependencies(scenario-tests seckill seckill-fcgi seckill-worker)

# libFuzzer comes with clang, so the drivers are built apart. A driver links the libraries whose
# headers it includes, and no others are compiled for it.
file(GLOB drivers CONFIGURE_DEPENDS fuzz/*.c)
if(CMAKE_C_COMPILER_ID STREQUAL "Clang")
    foreach(library IN LISTS core_libraries)
        target_compile_options(${library} PRIVATE -fsanitize=fuzzer-no-link)
    endforeach()
    foreach(driver IN LISTS drivers)
        get_filename_component(name "${driver}" NAME_WE)
        file(STRINGS "${driver}" needed REGEX "^#include \"[a-z_]+/")
        list(TRANSFORM needed REPLACE "^#include \"([a-z_]+)/.*" "\\1")
        add_executable(fuzz-${name} "${driver}")
        target_compile_options(fuzz-${name} PRIVATE -fsanitize=fuzzer -Wno-missing-prototypes)
        target_link_options(fuzz-${name} PRIVATE -fsanitize=fuzzer)
        target_include_directories(fuzz-${name} PRIVATE fuzz ../deploy/cli)
        target_link_libraries(fuzz-${name} PRIVATE ${needed})
    endforeach()
else()
    # Never built: it tells clang-tidy and editors how the drivers compile.
    add_library(fuzz-drivers OBJECT EXCLUDE_FROM_ALL ${drivers})
    target_compile_options(fuzz-drivers PRIVATE -Wno-missing-prototypes)
    target_include_directories(fuzz-drivers PRIVATE fuzz ../deploy/cli)
    target_link_libraries(fuzz-drivers PRIVATE ${core_libraries})
endif()
