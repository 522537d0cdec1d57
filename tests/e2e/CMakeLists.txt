# Each script is one test, and runs against an installation outside the checkout.
set(TEST_PREFIX "${PROJECT_BINARY_DIR}/test prefix")
add_test(NAME install COMMAND "${CMAKE_COMMAND}" --install "${PROJECT_BINARY_DIR}"
                              --prefix "${TEST_PREFIX}")
set_tests_properties(install PROPERTIES FIXTURES_SETUP installed)

file(GLOB scripts CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" */*.sh)
foreach(script IN LISTS scripts)
  string(REGEX REPLACE "\\.sh$" "" name "${script}")
  cmake_path(GET script PARENT_PATH group)
  add_test(NAME ${name} COMMAND bash "${CMAKE_CURRENT_SOURCE_DIR}/${script}")
  set_tests_properties(
    ${name}
    PROPERTIES FIXTURES_REQUIRED installed
               ENVIRONMENT "SMARTEST_PREFIX=${TEST_PREFIX}"
               LABELS "e2e;${group}"
               SKIP_RETURN_CODE 77
               TIMEOUT 600)
endforeach()
