// Memory and devices around a core's RTL. Usage: bench MEMORY_FILE CYCLE_LIMIT
// The console goes to stdout, the cycle of each mark to stderr, and memory back to its file.
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <fstream>

#include "Vbench.h"
#include "Vbench__Dpi.h"

namespace {

// __init__.py and reset.S have the same addresses.
enum : uint32_t { MEMORY_BYTES = 4 << 20, CONSOLE = 0x20000000, COUNTER = CONSOLE + 4, MARK = CONSOLE + 8,
                  FINISH = CONSOLE + 12, TRAP = CONSOLE + 16 };

uint32_t memory[MEMORY_BYTES / 4];
unsigned long long cycle;
bool finished;

[[noreturn]] void fail(const char *what, uint32_t value)
{
    std::fprintf(stderr, "The core %s %#x, at cycle %llu.\n", what, value, cycle);
    std::exit(1);
}

}  // namespace

int bus_read(int signed_address)
{
    uint32_t address = signed_address;
    if (address != COUNTER && address >= MEMORY_BYTES)
        fail("read from", address);
    return address == COUNTER ? static_cast<uint32_t>(cycle) : memory[address / 4];
}

void bus_write(int signed_address, int data, int byte_enables)
{
    uint32_t address = signed_address, mask = 0;
    for (int lane = 0; lane < 4; lane++)
        mask |= byte_enables >> lane & 1 ? 0xFFu << 8 * lane : 0;
    if (address < MEMORY_BYTES)
        memory[address / 4] = (memory[address / 4] & ~mask) | (data & mask);
    else if (address == CONSOLE)
        std::putchar(data & 0xFF);
    else if (address == MARK)
        std::fprintf(stderr, "%llu\n", cycle);
    else if (address == FINISH)
        finished = true;
    else if (address == TRAP)
        fail("trapped near", data);
    else
        fail("wrote to", address);
}

int main(int, char **arguments)
{
    std::fstream file(arguments[1], std::ios::in | std::ios::out | std::ios::binary);
    file.read(reinterpret_cast<char *>(memory), MEMORY_BYTES);
    unsigned long long limit = std::strtoull(arguments[2], nullptr, 10);
    Vbench core;
    for (; !finished; cycle++) {
        if (cycle > limit)
            fail("did not finish within", limit);
        // Ibex resets on an edge, so reset starts out released.
        core.reset_n = cycle < 1 || cycle > 8;
        core.clock = 0;
        core.eval();
        core.clock = 1;
        core.eval();
    }
    file.seekp(0).write(reinterpret_cast<char *>(memory), MEMORY_BYTES);
}
