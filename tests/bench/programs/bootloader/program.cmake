# Ubertooth's USB bootloader, in C++ and C, with its own start-up code and
# linker script.
set(COMMON "${UNPACKED}/common")
file(GLOB SOURCES "${UNPACKED}/bootloader/*.cpp" "${COMMON}/LPC17xx_*.c")
foreach(name IN ITEMS control hw_lpc init stdreq)
  list(APPEND SOURCES "${COMMON}/lpcusb/target/usb${name}.c")
endforeach()
add_executable(program ${SOURCES} "${COMMON}/ubertooth.c")
target_include_directories(
  program PRIVATE "${COMMON}" "${COMMON}/lpcusb/target" /usr/include/ubertooth)
target_compile_definitions(program PRIVATE UBERTOOTH_ONE LPC17xx)
set(CXX_ONLY -fno-exceptions -fno-rtti -fno-threadsafe-statics)
target_compile_options(program PRIVATE -fcommon
                       "$<$<COMPILE_LANGUAGE:CXX>:${CXX_ONLY}>")
target_link_options(program PRIVATE "-L${COMMON}" -l:crti.o -l:crtn.o
                    "-T${COMMON}/LPC17xx_Linker_Script_bootloader.ld")
