/* Comes before the extensions' headers, and makes a function of each CS_EXECUTE. `executor` in c/custom.h is its type. */
#include <stdint.h>

#define CS_EXECUTE(name, ...)                                                                                          \
    static uint64_t execute_##name(uint64_t *fields, unsigned constant)                                                \
    {                                                                                                                  \
        typedef cs_##name##_word word;                                                                                 \
        word rd = (word)fields[0], rs1 = (word)fields[1], rs2 = (word)fields[2], rs3 = (word)fields[3];                \
        uint64_t address = 0;                                                                                          \
        (void)rs1, (void)rs2, (void)constant;                                                                          \
        __VA_ARGS__;                                                                                                   \
        fields[0] = rd;                                                                                                \
        fields[3] = rs3;                                                                                               \
        return address;                                                                                                \
    }
