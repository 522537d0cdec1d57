#include "host_calls.h"

#include <algorithm>

namespace smartest::emulator {

namespace {

constexpr std::uint32_t kMaxTextLength = 1 << 16;
constexpr std::uint32_t kFailed = ~0U;

std::string read_bytes(Memory& memory, Address address, std::uint32_t size) {
  std::string bytes(std::min(size, kMaxTextLength), '\0');
  for (char& byte : bytes) byte = static_cast<char>(memory.read(address++, 1));
  return bytes;
}

std::string read_string(Memory& memory, Address address) {
  std::uint32_t size = 0;
  while (size < kMaxTextLength && memory.read(address + size, 1) != 0) ++size;
  return read_bytes(memory, address, size);
}

}  // namespace

HostCall handle_semihosting(const Processor& processor, Memory& memory) {
  enum : std::uint32_t { kOpen = 1, kClose = 2, kWriteByte = 3, kWriteText = 4, kWrite = 5 };
  enum : std::uint32_t { kRead = 6, kIsTerminal = 9, kClock = 0x10, kTime = 0x11, kErrno = 0x13 };
  enum : std::uint32_t { kHeapInfo = 0x16, kExit = 0x18, kExitWithStatus = 0x20 };
  constexpr std::uint32_t kNormalExit = 0x20026;
  const std::array<int, 4>& names = processor.get_register_ids().arguments;
  const Address parameter_block = processor.read_cpu_register(names[1]);
  const auto read_field = [&](unsigned index) {
    return memory.read(parameter_block + 4 * index, 4);
  };

  HostCall call;
  std::uint32_t result = 0;
  switch (processor.read_cpu_register(names[0])) {
    case kOpen:
      result = read_field(2) == 3 && read_bytes(memory, read_field(0), 3) == ":tt"
                   ? 1 + read_field(1) / 4
                   : kFailed;
      break;
    case kWriteByte:
      call.output = read_bytes(memory, parameter_block, 1);
      break;
    case kWriteText:
      call.output = read_string(memory, parameter_block);
      break;
    case kWrite:
      call.output = read_bytes(memory, read_field(1), read_field(2));
      break;
    case kRead:
      result = read_field(2);  // The bytes not read.
      break;
    case kIsTerminal:
      result = 1;
      break;
    case kHeapInfo:  // The stack stays where it is. Zeros leave the rest to the linker script.
      for (unsigned i = 0; i < 4; ++i) memory.write(read_field(0) + 4 * i, 4, 0);
      memory.write(read_field(0) + 8, 4,
                   processor.read_cpu_register(processor.get_register_ids().stack_pointer));
      break;
    case kExit:
      call.exit_status = parameter_block == kNormalExit ? 0 : 1;
      break;
    case kExitWithStatus:
      call.exit_status = read_field(0) == kNormalExit ? read_field(1) : 1;
      break;
    case kClose:
    case kClock:
    case kTime:
    case kErrno:
      break;
    default:
      result = kFailed;
  }
  processor.write_cpu_register(names[0], result);
  return call;
}

HostCall handle_system_call(const Processor& processor, Memory& memory) {
  enum : std::uint32_t { kWrite = 64, kExit = 93 };
  const auto get_argument = [&](unsigned index) {
    return processor.read_cpu_register(processor.get_register_ids().arguments[index]);
  };
  HostCall call;
  if (get_argument(3) == kExit) call.exit_status = get_argument(0);
  if (get_argument(3) == kWrite) call.output = read_bytes(memory, get_argument(1), get_argument(2));
  processor.write_cpu_register(processor.get_register_ids().arguments[0],
                               get_argument(3) == kWrite ? get_argument(2) : kFailed);
  return call;
}

}  // namespace smartest::emulator
