# What `cmake --install` copies, and the .deb that `cpack` makes of the same files.
install(TARGETS seckill seckill-fcgi seckill-worker DESTINATION bin)
install(DIRECTORY "${PROJECT_SOURCE_DIR}/html" DESTINATION share/seckill)
install(FILES seckill.service DESTINATION lib/systemd/system)
install(DIRECTORY "${PROJECT_SOURCE_DIR}/docs/" DESTINATION share/doc/seckill)
install(FILES "${PROJECT_SOURCE_DIR}/core/limits/default_rules.json" DESTINATION share/seckill)
install(FILES "${PROJECT_SOURCE_DIR}/LICENSE" DESTINATION share/doc/seckill RENAME copyright)

set(manual "${CMAKE_CURRENT_BINARY_DIR}/seckill.1.gz")
install(CODE "execute_process(COMMAND \"${CMAKE_CURRENT_SOURCE_DIR}/manual\" \"$<TARGET_FILE:seckill>\"
                              COMMAND gzip -9n OUTPUT_FILE \"${manual}\" COMMAND_ERROR_IS_FATAL ANY)")
install(FILES "${manual}" DESTINATION share/man/man1)

set(CPACK_GENERATOR DEB)
set(CPACK_SOURCE_GENERATOR "")
set(CPACK_PACKAGE_CONTACT "The seckill contributors")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "self-hosted flash-sale shop")
set(CPACK_PACKAGE_DESCRIPTION "Sells a limited stock to a crowd that arrives at once, without overselling.
It runs a private nginx and Redis, with records in SQLite or PostgreSQL.")
set(CPACK_PACKAGE_DIRECTORY "${PROJECT_BINARY_DIR}")
set(CPACK_STRIP_FILES ON)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
    OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION web)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON) # Adds the libraries that the programs link.
set(CPACK_DEBIAN_PACKAGE_DEPENDS
    "adduser, ca-certificates, libjs-chart.js, nginx (>= 1.22), redis-server (>= 5:7.0)")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "certbot, postgresql")
file(GLOB CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA debian/*)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
include(CPack)
