# Two images share a library. Only the boot loader's script minds -fdata-sections.
add_library(settings STATIC ../data_sections/main.c)
add_firmware()
target_link_libraries(app PRIVATE settings)

set(DATA "*(.data)")
configure_file(../board/board.ld.in loader.ld @ONLY)
add_executable(loader ../board/startup.c "${WORKLOAD}")
target_link_options(loader PRIVATE "-T${CMAKE_CURRENT_BINARY_DIR}/loader.ld")
target_link_libraries(loader PRIVATE settings)
