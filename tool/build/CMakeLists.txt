find_library(SODIUM_LIBRARY sodium REQUIRED)
smartest_layer(build USES project binary PRIVATE SQLite3::SQLite3 "${SODIUM_LIBRARY}")

# Builds <name>_main.cpp as libexec/smartest/smartest-<name>. Ninja starts these programs for its
# edges, so each links only the libraries that follow its name.
function(smartest_build_helper name)
  add_executable(smartest_${name} ${name}_main.cpp)
  set_target_properties(smartest_${name} PROPERTIES OUTPUT_NAME smartest-${name}
                        RUNTIME_OUTPUT_DIRECTORY "${SMARTEST_HELPER_DIR}")
  target_link_libraries(smartest_${name} PRIVATE ${ARGN})
  install(TARGETS smartest_${name} DESTINATION libexec/smartest)
endfunction()

smartest_build_helper(step)
smartest_build_helper(isolate smartest_support)
smartest_build_helper(relink smartest_binary smartest_toolchain)
