/* Starts a Cortex-M, runs main(), and reports its result and stack use through semihosting. */
#include "start.h"

#include <stdint.h>

extern uint32_t bss_start[], bss_end[], stack_top[];
int main(void);
void reset(void);

enum { WRITE_TEXT = 0x04, EXIT = 0x18, SUCCEEDED = 0x20026, FAILED = 0x20023 };
enum { WATCHED_WORDS = 4096, PAINT = 0x5a5aa5a5 };

static void semihost(uint32_t request, uintptr_t argument)
{
    register uint32_t r0 __asm__("r0") = request;
    register uintptr_t r1 __asm__("r1") = argument;
    __asm__ volatile("bkpt 0xab" : "+r"(r0) : "r"(r1) : "memory");
}

void print(const char *text)
{
    semihost(WRITE_TEXT, (uintptr_t)text);
}

static void report_stack(uint32_t bytes)
{
    char digits[12];
    char *first = digits + sizeof digits - 1;
    *first = '\0';
    for (; bytes; bytes /= 10)
        *--first = (char)('0' + bytes % 10);
    print(first);
    print(" bytes of stack\n");
}

/* A failed check traps, which arrives here. */
static void fault(void)
{
    print("fault\n");
    semihost(EXIT, FAILED);
}

void reset(void)
{
    volatile uint32_t *stack = 0;
    __asm__("mov %0, sp" : "=r"(stack));
    for (volatile uint32_t *word = bss_start; word < bss_end; word++)
        *word = 0;
    for (int k = 1; k <= WATCHED_WORDS; k++)
        stack[-k] = PAINT;

#ifdef __ARM_FP /* The floating-point unit is off until CPACR allows it. */
    *(volatile uint32_t *)0xe000ed88 |= 0xf << 20; /* NOLINT(performance-no-int-to-ptr) */
    __asm__ volatile("dsb\n\tisb" ::: "memory");
#endif

    const int result = main();

    int used = WATCHED_WORDS;
    while (stack[-used] == PAINT)
        used--;
    report_stack(4 * (uint32_t)used);
    semihost(EXIT, result == 0 ? SUCCEEDED : FAILED);
}

__attribute__((section(".vectors"), used)) static const struct {
    uint32_t *stack;
    void (*handlers[3])(void); /* reset, NMI, hard fault */
} vectors = {stack_top, {reset, fault, fault}};
