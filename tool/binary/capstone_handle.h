#pragma once

#include <capstone/capstone.h>

#include <algorithm>
#include <initializer_list>
#include <string_view>

#include "support/error.h"

namespace smartest {

class CapstoneHandle {
 public:
  CapstoneHandle(cs_arch architecture, int mode) {
    if (cs_open(architecture, static_cast<cs_mode>(mode), &handle_) != CS_ERR_OK) {
      throw Error("The Capstone library lacks this instruction set. Install a complete one.");
    }
    cs_option(handle_, CS_OPT_DETAIL, CS_OPT_ON);
    instruction_ = cs_malloc(handle_);
  }
  CapstoneHandle(const CapstoneHandle&) = delete;
  CapstoneHandle& operator=(const CapstoneHandle&) = delete;
  ~CapstoneHandle() {
    cs_free(instruction_, 1);
    cs_close(&handle_);
  }

  // Null if Capstone cannot decode `bytes`. The next call overwrites the result.
  const cs_insn* decode(std::string_view bytes, std::uint64_t address) {
    const auto* code = reinterpret_cast<const std::uint8_t*>(bytes.data());
    std::size_t size = bytes.size();
    return cs_disasm_iter(handle_, &code, &size, &address, instruction_) ? instruction_ : nullptr;
  }

 private:
  csh handle_ = 0;
  cs_insn* instruction_ = nullptr;
};

inline bool starts_with_any(std::string_view text, std::initializer_list<std::string_view> heads) {
  return std::ranges::any_of(heads, [&](std::string_view head) { return text.starts_with(head); });
}

}  // namespace smartest
