// jsontool [path]...: prints those parts of the JSON on the standard input, or all of it.
#include <json/json.h>

#include <iostream>

#include "revision.h"

int main(int argc, char** argv) {
  Json::Value document;
  std::string errors;
  if (!Json::parseFromStream(Json::CharReaderBuilder(), std::cin, &document, &errors)) {
    std::cerr << "jsontool " << REVISION << ": " << errors;
    return 1;
  }
  if (argc == 1) std::cout << document << '\n';
  for (int i = 1; i < argc; ++i) std::cout << Json::Path(argv[i]).resolve(document) << '\n';
}
