# Each folder here is one library.
file(GLOB libraries CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(library IN LISTS libraries)
    get_filename_component(folder "${library}" DIRECTORY)
    add_subdirectory("${folder}")
endforeach()
