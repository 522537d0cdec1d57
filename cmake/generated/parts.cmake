# The files, in this directory, that the generated flags.cmake is made of.
set(_smartest_parts ../module/targets.cmake identity.cmake settings.cmake sources.cmake
                    mismatch.cmake precedence.cmake load.cmake apply.cmake inputs.cmake
                    private_inputs.cmake select.cmake)
