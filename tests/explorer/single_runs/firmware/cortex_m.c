/* Firmware as a vendor's template lays it out, with the things that such code does. */
#include <stdatomic.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#define REGISTER(address) (*(volatile uint32_t *)(address))
#define DWT_CTRL REGISTER(0xE0001000)
#define DWT_CYCCNT REGISTER(0xE0001004)
#define DEMCR REGISTER(0xE000EDFC)
#define CPACR REGISTER(0xE000ED88)
#define SYST_CSR REGISTER(0xE000E010)
#define SYST_RVR REGISTER(0xE000E014)
#define SYST_CVR REGISTER(0xE000E018)
#define KEPT __attribute__((noinline, used))

extern char _estack[], _sidata[], _sdata[], _edata[], end[];
char greeting[] = "initialised data";
float weights[4] = {0.5f, 1.5f, 2.5f, 4.0f};

KEPT void system_init(void)
{
    memcpy(_sdata, _sidata, (size_t)(_edata - _sdata));
    CPACR |= 0xFu << 20;
    DEMCR |= 1u << 24;
    DWT_CTRL |= 1;
    __asm__ volatile("dsb\n isb");
}

KEPT void reset(void)
{
    system_init();
    for (;;) {}
}

__attribute__((section(".isr_vector"), used)) const void *const vectors[] = {_estack, reset};

KEPT void *_sbrk(ptrdiff_t more)
{
    static char *top = end;
    char *stack;
    __asm__("mov %0, sp" : "=r"(stack));
    if (top + more > _estack || top + more > stack)
        return (void *)-1;
    return (top += more) - more;
}

/* The sum of the greeting's bytes, after a trip through the far end of a large block. */
KEPT uint32_t copied(size_t size)
{
    char *volatile block = malloc(size);
    if (!block)
        return 0;
    memset(block, 1, size);
    memcpy(block + size - sizeof greeting, greeting, strlen(greeting) + 1);
    uint32_t sum = 0;
    for (const char *letter = block + size - sizeof greeting; *letter; letter++)
        sum += (uint8_t)*letter;
    free(block);
    return sum;
}

KEPT uint32_t work(uint32_t rounds)
{
    volatile uint32_t table[16];
    for (uint32_t i = 0; i < rounds; i++)
        table[i & 15] = i;
    return table[0];
}

KEPT uint32_t locked(uint32_t rounds)
{
    static atomic_uint entries;
    uint32_t mask, priority, held;
    __asm__ volatile("mrs %0, primask\n cpsid i" : "=r"(mask)::"memory");
    __asm__ volatile("mrs %0, basepri\n msr basepri_max, %1\n dmb" : "=&r"(priority) : "r"(0x40) : "memory");
    work(rounds);
    atomic_fetch_add(&entries, 2);
    __asm__ volatile("mrs %0, basepri" : "=r"(held));
    __asm__ volatile("msr basepri, %0\n msr primask, %1\n cpsie i\n isb" ::"r"(priority), "r"(mask) : "memory");
    return held + entries;
}

KEPT uint32_t weighted(uint32_t count)
{
    float sum = 0;
    for (uint32_t i = 0; i < count; i++)
        sum += weights[i & 3] * (float)i;
    float root;
    __asm__("vsqrt.f32 %0, %1" : "=t"(root) : "t"(sum > 100 ? 0.0f : sum - 2.5f));
    return (uint32_t)((double)(sum / root) * 1000.0 + (double)count / 3.0);
}

KEPT uint32_t packed(uint32_t a, uint32_t b)
{
    uint32_t sum;
    __asm__("qadd16 %0, %1, %2\n smlad %0, %0, %2, %1" : "=&r"(sum) : "r"(a), "r"(b));
    return sum;
}

KEPT uint32_t by_dwt(uint32_t rounds)
{
    uint32_t start = DWT_CYCCNT;
    work(rounds);
    return DWT_CYCCNT - start;
}

KEPT uint32_t by_cleared_dwt(uint32_t rounds)
{
    work(1000);
    DWT_CYCCNT = 0;
    work(rounds);
    return DWT_CYCCNT;
}

KEPT uint32_t by_systick(uint32_t rounds)
{
    SYST_RVR = 0xFFFFFF;
    SYST_CVR = 0;
    SYST_CSR = 5;
    uint32_t start = SYST_CVR;
    work(rounds);
    return (start - SYST_CVR) & 0xFFFFFF;
}

KEPT void wait_for_ticks(uint32_t period, uint32_t count)
{
    SYST_RVR = period - 1;
    SYST_CVR = 0;
    while (count--)
        while (!(SYST_CSR & 1u << 16)) {}
}

KEPT void touch(uint32_t address)
{
    REGISTER(address) = 1;
    __asm__ volatile("");
}

KEPT uint32_t calls_a_driver(uint32_t address)
{
    touch(address);
    return work(1);
}
