/*
 * Interprets the script in cs_bench_plan.h. Numbers have seven bits a byte, lowest first; a set top bit means more.
 *
 * A step starts with the number `count << 3 | kind`:
 *     MEMORY  count × 8 zero bytes, then pieces to lay over their start. It fills the next slot.
 *     RECORD  count values, as a struct of pointer-sized fields. It fills the next slot.
 *     CALL    the function's value, then count arguments.
 *     TIME    a timed CALL, which ends the run; then its output's bytes and, if any, its value and CRC-16.
 *     AGAIN   the step that starts `count` bytes into the group.
 *     RERUN   all the steps from there to the end of their run.
 * A value is `number << 2 | kind`: that number, or the address of that symbol or slot.
 * A piece is `words << 2 | kind`, then the words themselves, the byte to fill them with, or
 * `place in the stream << 5 | top bits to clear in each word`.
 */
#include "cs_bench.h"

#include <stdbool.h>
#include <stddef.h>

#if defined(__BYTE_ORDER__) && __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "The bench's operands are little-endian."
#endif
#if CS_BENCH_PART < 1 || CS_BENCH_PART > CS_BENCH_PARTS || CS_BENCH_TRIES < 1
#error "CS_BENCH_PART must be from 1 to CS_BENCH_PARTS, and CS_BENCH_TRIES at least 1."
#endif

enum { MEMORY, RECORD, CALL, AGAIN, TIME, RERUN };
enum { NUMBER, SYMBOL, SLOT };
enum { END, STREAM, LITERAL, FILL };
enum { MAX_ARGUMENTS = 8, LINE_BYTES = 192 };

typedef void symbol(void);
/* Every argument is a word, and on every 32-bit ABI a function may be passed more than it takes. */
typedef void function(uintptr_t, uintptr_t, uintptr_t, uintptr_t, uintptr_t, uintptr_t, uintptr_t, uintptr_t);

typedef struct {
    const char *name;
    const uint8_t *script; /* null if another part has the group */
    symbol *const *symbols;
    unsigned run_count;
} group;

/* `share` says where the group starts, in 64ths of all scripts. */
#define IF_IN_PART(share, table) ((share) * CS_BENCH_PARTS / 64 + 1 == CS_BENCH_PART ? (table) : NULL)
#define GROUP(name, number, run_count, share) \
    {name, IF_IN_PART(share, script_##number), IF_IN_PART(share, symbols_##number), run_count}
#include "cs_bench_plan.h"

static _Alignas(8) uint8_t arena[ARENA_BYTES + ARENA_FIELDS * sizeof(uintptr_t)];
static uint8_t *slots[SLOT_COUNT];
static size_t slots_used, arena_used;
static const group *current;

static uint32_t stream_word(uint32_t place)
{
    uint32_t word = (place + 1) * UINT32_C(0x9E3779B1);
    word = (word ^ word >> 15) * UINT32_C(0x85EBCA6B);
    return word ^ word >> 13;
}

/* Drops the lowest `skipped` bits, so that a whole word fits beside its kind. */
static uint32_t read_number(const uint8_t **at, unsigned skipped)
{
    uint32_t number = (**at & 0x7Fu) >> skipped;
    for (unsigned shift = 7 - skipped; *(*at)++ & 0x80; shift += 7)
        number |= (uint32_t)(**at & 0x7F) << shift;
    return number;
}

static uintptr_t read_value(const uint8_t **at)
{
    unsigned kind = **at & 3;
    uint32_t number = read_number(at, 2);
    return kind == NUMBER ? number : kind == SYMBOL ? (uintptr_t)current->symbols[number] : (uintptr_t)slots[number];
}

/* Volatile, or a compiler would turn the loops over it into calls to a C library that may be absent. */
static volatile uint8_t *take_slot(size_t bytes)
{
    slots[slots_used] = arena + arena_used;
    arena_used += (bytes + 7) & ~(size_t)7;
    return slots[slots_used++];
}

static volatile uint8_t *put(volatile uint8_t *out, uintptr_t word, size_t bytes)
{
    for (; bytes; bytes--, word >>= 8)
        *out++ = (uint8_t)word;
    return out;
}

static void read_memory(const uint8_t **at, size_t bytes)
{
    volatile uint8_t *out = take_slot(bytes), *end = out + bytes;
    for (uint32_t piece; (piece = read_number(at, 0)) != END;) {
        uint32_t kind = piece & 3, detail = kind == LITERAL ? 0 : read_number(at, 0);
        for (uint32_t words = piece >> 2, place = detail >> 5; words; words--) {
            if (kind == STREAM)
                out = put(out, stream_word(place++) & UINT32_MAX >> (detail & 31), 4);
            else
                for (int i = 0; i < 4; i++)
                    *out++ = kind == FILL ? (uint8_t)detail : *(*at)++;
        }
    }
    while (out < end)
        *out++ = 0;
}

static unsigned crc16(const uint8_t *data, size_t bytes)
{
    unsigned crc = 0xFFFF;
    while (bytes--) {
        crc ^= (unsigned)*data++ << 8;
        for (int bit = 0; bit < 8; bit++)
            crc = (crc << 1 ^ (crc & 0x8000 ? 0x1021u : 0)) & 0xFFFF;
    }
    return crc;
}

/* Every reading goes through this one copy of the code, so what it adds is the same for all. */
static uint32_t time_call(function *callee, const volatile uintptr_t *a)
{
    uint32_t start = cs_bench_cycles();
    callee(a[0], a[1], a[2], a[3], a[4], a[5], a[6], a[7]);
    /* Unsigned subtraction is right across a wrap. */
    return (cs_bench_cycles() - start) & UINT32_MAX >> (32 - CS_BENCH_COUNTER_BITS);
}

static uint32_t (*volatile timer)(function *, const volatile uintptr_t *) = time_call;
static volatile uintptr_t arguments[MAX_ARGUMENTS];

/* Returns whether the step ended its run. */
static bool take_step(const uint8_t **at, uint32_t *cycles, bool *is_right)
{
    unsigned kind = **at & 7;
    uint32_t count = read_number(at, 3);
    if (kind == AGAIN || kind == RERUN) {
        const uint8_t *earlier = current->script + count;
        while (!take_step(&earlier, cycles, is_right))
            if (kind == AGAIN)
                return false;
        return true;
    }
    if (kind == MEMORY) {
        read_memory(at, 8 * (size_t)count);
    } else if (kind == RECORD) {
        for (volatile uint8_t *out = take_slot(count * sizeof(uintptr_t)); count; count--)
            out = put(out, read_value(at), sizeof(uintptr_t));
    } else {
        function *callee = (function *)read_value(at);
        for (uint32_t i = 0; i < count; i++)
            arguments[i] = read_value(at);
        *cycles = timer(callee, arguments);
    }
    if (kind == TIME && (count = read_number(at, 0)) != 0) {
        unsigned crc = crc16((const uint8_t *)read_value(at), count);
        *is_right &= crc == ((unsigned)(*at)[0] << 8 | (*at)[1]);
        *at += 2;
    }
    return kind == TIME;
}

static char *append(char *out, const char *text, char separator)
{
    for (volatile const char *in = text; *in;)
        *out++ = *in++;
    *out++ = separator;
    return out;
}

/* By subtraction, since some cores have no divider. */
static char *append_number(char *out, uint32_t number)
{
    static const uint32_t powers[] = {1000000000, 100000000, 10000000, 1000000, 100000, 10000, 1000, 100, 10, 1};
    const char *start = out;
    for (size_t i = 0; i < sizeof powers / sizeof *powers; i++) {
        for (*out = '0'; number >= powers[i]; number -= powers[i])
            ++*out;
        out += *out != '0' || out != start || powers[i] == 1;
    }
    *out++ = ',';
    return out;
}

static void print_reading(unsigned call, const char *routine, uint32_t cycles, bool is_right)
{
    char line[LINE_BYTES], *out = append_number(append(line, BENCH_ID, ','), call);
    out = append_number(append(out, routine, ','), cycles);
    *append(out, is_right ? "ok" : "wrong", '\n') = '\0';
    cs_bench_print(line);
}

static void nothing(void) {}

static void time_nothing(void)
{
    uint32_t fastest = UINT32_MAX;
    for (int i = 0; i < 16; i++) {
        uint32_t cycles = timer((function *)(uintptr_t)nothing, arguments);
        fastest = cycles < fastest ? cycles : fastest;
    }
    print_reading(0, "overhead", fastest, true);
}

static bool time_run(const uint8_t **at, unsigned call)
{
    const uint8_t *start = *at;
    uint32_t fastest = UINT32_MAX, cycles = 0;
    bool is_right = true;
    for (int i = 0; i < CS_BENCH_TRIES; i++) {
        slots_used = arena_used = 0;
        for (*at = start; !take_step(at, &cycles, &is_right);) {}
        fastest = cycles < fastest ? cycles : fastest;
    }
    print_reading(call, current->name, fastest, is_right);
    return is_right;
}

unsigned cs_bench_run(void)
{
    unsigned call = 1, wrong = 0;
#ifdef __VERSION__
    cs_bench_print("\n# compiler: " __VERSION__);
#endif
    cs_bench_print("\nbench,call,routine,cycles,result\n");
    time_nothing();
    for (current = groups; current < groups + sizeof groups / sizeof *groups; current++) {
        const uint8_t *at = current->script;
        for (unsigned i = 0; i < current->run_count; i++, call++)
            wrong += current->script && !time_run(&at, call);
    }
    time_nothing();
    cs_bench_print(wrong ? "# done, with WRONG results\n" : "# done\n");
    return wrong;
}
