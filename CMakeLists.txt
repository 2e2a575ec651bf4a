cmake_minimum_required(VERSION 3.22)
project(seckill VERSION 0.1.0 LANGUAGES C)

option(SECKILL_TESTS "Build the tests, and the programs with sanitizers and the seam for faults" OFF)

if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_C_STANDARD 17)
set(CMAKE_C_FLAGS_RELEASE "-O2 -g -D_FORTIFY_SOURCE=2")
set(CMAKE_INTERPROCEDURAL_OPTIMIZATION_RELEASE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")

add_compile_definitions(_GNU_SOURCE SECKILL_VERSION="${PROJECT_VERSION}")
# Tables of rows leave out their optional columns, which are then zero.
add_compile_options(-Wall -Wextra -Werror -Wshadow -Wvla -Wstrict-prototypes -Wmissing-prototypes
                    -Wno-missing-field-initializers
                    -fstack-protector-strong)
add_link_options(LINKER:--as-needed LINKER:-z,relro LINKER:-z,now)
if(SECKILL_TESTS)
    add_compile_definitions(SECKILL_FAULTS)
    add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all)
    add_link_options(-fsanitize=address,undefined)
endif()

include(cmake/helpers.cmake)

# Includes point one way: programs -> store -> shop -> base.
add_subdirectory(core)
add_subdirectory(fcgi)
add_subdirectory(worker)
add_subdirectory(deploy/cli)
add_subdirectory(tests/bench EXCLUDE_FROM_ALL)
add_subdirectory(deploy/package)

if(SECKILL_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
