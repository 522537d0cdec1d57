// A linker keeps the DWARF of discarded functions, at address 0. Firmware often starts
// there too, so libdw's own look-up by address would find them; this file indexes the live ones.
#include "binary/debug_info.h"

#include <dwarf.h>
#include <elfutils/libdw.h>

#include <cstdio>
#include <format>
#include <map>
#include <vector>

namespace smartest {
namespace {

constexpr int max_scope_depth = 200;
constexpr std::ptrdiff_t external_path_component_count = 3;

struct SourceLine {
  fs::path file;
  Dwarf_Word line = 0;
};

fs::path get_string_attribute(Dwarf_Die* die, unsigned name) {
  Dwarf_Attribute attribute;
  const char* const text = dwarf_formstring(dwarf_attr(die, name, &attribute));
  return text == nullptr ? "" : text;
}

Dwarf_Word get_number_attribute(Dwarf_Die* die, unsigned name) {
  Dwarf_Attribute attribute;
  Dwarf_Word number = 0;
  return dwarf_formudata(dwarf_attr(die, name, &attribute), &number) == 0 ? number : 0;
}

std::vector<Dwarf_Die> get_children(Dwarf_Die parent) {
  std::vector<Dwarf_Die> children;
  Dwarf_Die child;
  for (int end = dwarf_child(&parent, &child); end == 0; end = dwarf_siblingof(&child, &child)) {
    children.push_back(child);
  }
  return children;
}

Dwarf_Addr get_variable_address(Dwarf_Die* variable) {
  Dwarf_Attribute location, indexed;
  Dwarf_Op* operations = nullptr;
  std::size_t count = 0;
  if (dwarf_getlocation(dwarf_attr(variable, DW_AT_location, &location), &operations, &count) !=
          0 ||
      count != 1) {
    return 0;
  }
  Dwarf_Addr address = operations->atom == DW_OP_addr ? operations->number : 0;
  if (operations->atom == DW_OP_addrx &&
      dwarf_getlocation_attr(&location, operations, &indexed) == 0) {
    dwarf_formaddr(&indexed, &address);
  }
  return address;
}

// The calls that inlining removed on the way to an address, the outermost first.
std::vector<SourceLine> find_inlined_calls(Dwarf_Die scope, Dwarf_Die* unit, Dwarf_Addr address) {
  std::vector<SourceLine> calls;
  Dwarf_Files* files = nullptr;
  if (dwarf_getsrcfiles(unit, &files, nullptr) != 0) return calls;
  for (int depth = 0; depth < max_scope_depth; ++depth) {
    std::vector<Dwarf_Die> inner = get_children(scope);
    std::erase_if(inner, [&](Dwarf_Die& die) { return dwarf_haspc(&die, address) != 1; });
    if (inner.empty()) break;
    scope = inner.front();
    if (dwarf_tag(&scope) != DW_TAG_inlined_subroutine) continue;
    const char* const file =
        dwarf_filesrc(files, get_number_attribute(&scope, DW_AT_call_file), nullptr, nullptr);
    if (file != nullptr) calls.push_back({file, get_number_attribute(&scope, DW_AT_call_line)});
  }
  return calls;
}

fs::path get_last_components(const fs::path& path) {
  const fs::path relative = path.relative_path();
  std::ptrdiff_t left = std::distance(relative.begin(), relative.end());
  fs::path last;
  for (const fs::path& component : relative) {
    if (left-- <= external_path_component_count) last /= component;
  }
  return last;
}

}  // namespace

struct DebugInfo::Index {
  struct Extent {
    Dwarf_Addr end = 0;
    Dwarf_Die die;
  };

  void add_scope(Dwarf_Die scope, int depth) {
    for (Dwarf_Die& die : get_children(scope)) {
      const int tag = dwarf_tag(&die);
      if (tag == DW_TAG_subprogram) add_function(die);
      if (tag == DW_TAG_variable) {
        if (const Dwarf_Addr address = get_variable_address(&die))
          extents[address] = {address + 1, die};
      }
      const bool may_contain_definitions = tag == DW_TAG_namespace || tag == DW_TAG_subprogram ||
                                           tag == DW_TAG_lexical_block ||
                                           tag == DW_TAG_structure_type || tag == DW_TAG_class_type;
      if (may_contain_definitions && depth < max_scope_depth) add_scope(die, depth + 1);
    }
  }

  void add_function(Dwarf_Die& die) {
    Dwarf_Addr base = 0, start = 0, end = 0;
    for (std::ptrdiff_t next = 0; (next = dwarf_ranges(&die, next, &base, &start, &end)) > 0;) {
      if (start > 1) {
        extents[start] = {end, die};
      } else {
        discarded_up_to[die.cu] = std::max(discarded_up_to[die.cu], end);
      }
    }
  }

  Extent* find_extent(Dwarf_Addr address) {
    auto found = extents.upper_bound(address);
    if (found == extents.begin()) return nullptr;
    --found;
    return address < found->second.end ? &found->second : nullptr;
  }

  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file;  // libdw reads from it on demand.
  std::unique_ptr<Dwarf, decltype(&dwarf_end)> dwarf{nullptr, dwarf_end};
  std::map<Dwarf_Addr, Extent> extents;
  // Below this address, a unit's line table mixes live rows with those of discarded code.
  std::map<Dwarf_CU*, Dwarf_Addr> discarded_up_to;
};

DebugInfo::DebugInfo(const fs::path& image)
    : index_(new Index{{std::fopen(image.c_str(), "rbe"), std::fclose}}) {
  if (index_->file) index_->dwarf.reset(dwarf_begin(fileno(index_->file.get()), DWARF_C_READ));
  if (!index_->dwarf) return;
  Dwarf_Die die;
  for (Dwarf_CU* unit = nullptr;
       dwarf_get_units(index_->dwarf.get(), unit, &unit, nullptr, nullptr, &die, nullptr) == 0;) {
    index_->add_scope(die, 0);
  }
}

DebugInfo::~DebugInfo() = default;

std::string DebugInfo::find_source_line(std::uint64_t address, const fs::path& source_dir) const {
  Index::Extent* const function = index_->find_extent(address);
  Dwarf_Die unit;
  if (function == nullptr || address <= index_->discarded_up_to[function->die.cu] ||
      dwarf_diecu(&function->die, &unit, nullptr, nullptr) == nullptr) {
    return "";
  }
  Dwarf_Line* const row = dwarf_getsrc_die(&unit, address);
  const char* const file = dwarf_linesrc(row, nullptr, nullptr);
  int number = 0;
  if (file == nullptr || dwarf_lineno(row, &number) != 0) return "";
  std::vector<SourceLine> lines = find_inlined_calls(function->die, &unit, address);
  lines.push_back({file, static_cast<Dwarf_Word>(number)});
  std::erase_if(lines, [](const SourceLine& line) { return line.line == 0; });
  if (lines.empty()) return "";

  const fs::path build_dir = get_string_attribute(&unit, DW_AT_comp_dir);
  for (auto line = lines.rbegin(); line != lines.rend(); ++line) {
    const fs::path path = (build_dir / line->file).lexically_normal();
    if (!source_dir.empty() && is_within(path, source_dir)) {
      return std::format("{}:{}", path.lexically_relative(source_dir).string(), line->line);
    }
  }
  return std::format("{}:{}", get_last_components(lines[0].file.lexically_normal()).string(),
                     lines[0].line);
}

std::string DebugInfo::find_source_file(std::uint64_t address) const {
  Index::Extent* const extent = index_->find_extent(address);
  // Under LTO the code is in a unit of the link's making, but its name is in that of its source.
  Dwarf_Attribute name;
  Dwarf_Die unit;
  if (extent == nullptr || dwarf_attr_integrate(&extent->die, DW_AT_name, &name) == nullptr ||
      dwarf_cu_die(name.cu, &unit, nullptr, nullptr, nullptr, nullptr, nullptr, nullptr) ==
          nullptr) {
    return "";
  }
  const fs::path build_dir = get_string_attribute(&unit, DW_AT_comp_dir).lexically_normal();
  const fs::path source = (build_dir / get_string_attribute(&unit, DW_AT_name)).lexically_normal();
  const fs::path relative = source.lexically_proximate(build_dir);
  fs::path below;
  for (const fs::path& component : relative) {
    if (component != "..") below /= component;
  }
  return below == "<artificial>" ? "" : below;
}

}  // namespace smartest
