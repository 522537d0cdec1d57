# What the two toolchain files share.
set(CMAKE_SYSTEM_NAME Generic)
set(CMAKE_SYSTEM_PROCESSOR arm)
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
set(CMAKE_C_FLAGS_INIT "-mcpu=cortex-m3 -mthumb")
set(CMAKE_CROSSCOMPILING_EMULATOR
    qemu-system-arm -machine lm3s6965evb -nic none -display none -monitor none
    -serial stdio -semihosting -kernel)
