#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "binary/elf_file.h"
#include "binary/link_artifacts.h"

namespace smartest {

using Names = std::set<std::string, std::less<>>;

// What an input section holds, going by the names that compilers give when left to themselves.
enum class Content { code, constants, data, zeros, other };
Content classify_section(std::string_view section);

// Whether compilers, linkers or C libraries make sections of this name for their own purposes.
bool is_toolchain_section(std::string_view section);

bool is_constructor_section(std::string_view section);  // Or destructors.

bool is_personality_routine(std::string_view symbol);
bool is_called_by_compilers(const std::string& name);  // Even where the source does not call it.
bool is_runtime_function(const std::string& name);     // Those, and the C++ library's.

// The project's functions and variables as the baseline's objects define them. An image lacks this:
// sections are merged, LTO makes symbols local, and overridden definitions are discarded.
class DefinitionIndex {
 public:
  struct Definition {
    std::string object;  // Its link name.
    std::string section;
    std::uint64_t alignment = 0;       // Of the section.
    std::vector<std::string> aliases;  // Of a weak definition: strong symbols at its address.
    bool global = false;
    bool weak = false;
    bool is_comdat = false;  // Inline functions and the like, emitted only where they are needed.
    bool written_in_c = false;
    bool at_end = false;  // A label behind the last byte of its section.
    bool used = false;    // One of the objects refers to its section.
  };

  explicit DefinitionIndex(const std::vector<LinkArtifacts::Object>& objects);

  const std::vector<Definition>& find_definitions(std::string_view name) const;

  // The link name of the object that a map calls `file`, in any build directory; else empty.
  std::string find_object_name(const std::string& file) const;
  bool is_outside_library(std::string_view file) const;

  std::map<std::string, std::vector<Definition>, std::less<>> definitions;  // Clones folded.
  Names custom_sections;  // Input sections that the programmer named, and lists of constructors.
  Names custom_code_sections;
  Names assembly_objects;  // The objects that were written in assembly.
  Names needed;            // Symbols that some object uses but does not define.

 private:
  void read(const ElfFile& file, const std::string& link_name);
  void find_custom_sections(const ElfFile& file, const Arguments& command);

  std::multimap<std::string, std::string> objects_by_base_name_;
  Names archives_;
};

}  // namespace smartest
