#pragma once

#include "binary/binary_image.h"
#include "report/link_graph.h"

namespace smartest {

struct LibraryAdvice {
  Report::Advice advice;  // With no reference chain or source location yet.
  LinkGraph::Path path;
};

// The known causes of library bytes in `image`, each with every change that removing it requires.
// `relink` measures the saving where a change of `link_command` can show it.
std::vector<LibraryAdvice> collect_library_advice(const BinaryImage& image, const LinkGraph& graph,
                                                  const Arguments& link_command,
                                                  const Relink& relink);

}  // namespace smartest
