foreach(library IN LISTS core_libraries)
    add_subdirectory(${library})
endforeach()
