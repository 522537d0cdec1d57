#!/bin/bash
# Whatever is in an image, the emulator returns a result, in bounded time and memory.
# shellcheck source=tests/e2e/execution.bash
. "$(dirname "$0")/../execution.bash"

# run_bounded <argument>...: within 20 CPU seconds and 400 MiB.
run_bounded() {
  python3 - "$emulator" "$@" >log <<'END' || fail "$* ended badly: $(cat log)"
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True)
usage = resource.getrusage(resource.RUSAGE_CHILDREN)
sys.exit(usage.ru_utime + usage.ru_stime > 20 or usage.ru_maxrss > 400 << 10)
END
}

# corrupt_image <image> <seed>: overwrites some bytes of its code.
corrupt_image() {
  python3 - "$@" <<'END'
import random, struct, sys
image = bytearray(open(sys.argv[1], "rb").read())
generator = random.Random(int(sys.argv[2]))
headers, = struct.unpack_from("<I", image, 32)
start, size = struct.unpack_from("<II", image, headers + 40 + 16)
for _ in range(size // 40):
    image[start + 8 + generator.randrange(size - 8)] = generator.randrange(256)
open("damaged.elf", "wb").write(image)
END
}

for processor in cortex-m3 risc-v; do
  build_baseline faults/behind_identifier $processor
  for seed in 1 2 3 4; do
    corrupt_image baseline.elf $seed
    run_bounded explore damaged.elf 1
    assert_result 'has("unsupported_reason") or has("scenarios")'
    run_bounded compare baseline.elf scenarios damaged.elf
    assert_result 'has("mismatch")'
  done
done

head -c 5000 baseline.elf >truncated.elf
assert_fails 'truncated.elf is truncated or damaged' "$emulator" explore truncated.elf 1

cat >endless.c <<'END'
int main(void) {
  for (volatile unsigned long long count = 0;; ++count) continue;
}
END
cat >excess_memory.c <<'END'
int main(void) {
  for (volatile char* page = (char*)0x60000000;; page += 4096) *page = 1;
}
END
run "$programs/compile" cortex-m3 endless.c endless.elf
run_bounded explore endless.elf 1
assert_output 'before any access to a register, main exceeds the instruction limit'
run "$programs/compile" cortex-m3 excess_memory.c excess_memory.elf
run_bounded explore excess_memory.elf 1
assert_output 'main writes more than 64 MiB of memory'
