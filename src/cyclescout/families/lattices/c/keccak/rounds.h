/*
 * The permutation with one round unrolled, which goes back and forth between the state and a copy on the stack.
 *
 * The file that includes this defines `word`, the PARTS words that a lane has, and ROTATE, which turns one to the left.
 */

/*
 * Without an and-not instruction, chi needs fewer complements if these six lanes are kept complemented. See Bertoni,
 * Daemen, Peeters, Van Assche and Van Keer, "Keccak implementation overview".
 */
#if defined(__riscv) && !defined(__riscv_zbb) && !defined(__riscv_zbkb)
#define COMPLEMENTED_LANES (1u << 1 | 1u << 2 | 1u << 8 | 1u << 12 | 1u << 17 | 1u << 20)
/* Those that theta complements in turn. */
#define COMPLEMENTED_COLUMNS (1u << 0 | 1u << 3)
#else
#define COMPLEMENTED_LANES 0u
#define COMPLEMENTED_COLUMNS 0u
#endif

/* With registers to spare, the columns' parities are summed as the words are made, which saves loading them. */
#ifdef __arm__
#define SUMS_EARLY false
#else
#define SUMS_EARLY true
#endif

CS_INLINE word mask_of(uint32_t set, unsigned member)
{
    return (word)0 - (set >> member & 1);
}

CS_INLINE void complement(word *a)
{
    if (COMPLEMENTED_LANES) {
        KECCAK_UNROLLED
        for (unsigned part = 0; part < PARTS; part++) {
            word *lane = a + part;
            lane[1 * PARTS] ^= (word)-1, lane[2 * PARTS] ^= (word)-1, lane[8 * PARTS] ^= (word)-1;
            lane[12 * PARTS] ^= (word)-1, lane[17 * PARTS] ^= (word)-1, lane[20 * PARTS] ^= (word)-1;
        }
    }
}

/* Which part of a lane becomes this one when the lane is rotated. */
CS_INLINE unsigned source_part(unsigned part, unsigned bits)
{
    return (part + bits) % PARTS;
}

CS_INLINE word rotated(word source, unsigned part, unsigned bits)
{
    return ROTATE(source, (bits + PARTS - 1 - part) / PARTS);
}

/* Has the word computed by now, and no later load moved before it. Compilers otherwise run out of registers. */
CS_INLINE word pinned(word value)
{
#ifdef __GNUC__
    if (sizeof value <= sizeof(size_t))
        __asm__ volatile("" : "+r"(value) : : "memory");
    else
        __asm__ volatile("" : : : "memory");
#endif
    return value;
}

/* `b` has a row's words, complemented where the masks say so. Of the two ways, it takes that with fewer complements. */
CS_INLINE word chi(const word *b, const word *masks, unsigned x, word wanted)
{
    const unsigned next = (x + 1) % 5, last = (x + 2) % 5;
    if (COMPLEMENTED_LANES && ((masks[x] ^ wanted) & 1) + (~masks[next] & 1) + (masks[last] & 1) >= 2)
        return (b[x] ^ ~(masks[x] ^ wanted)) ^ ((b[next] ^ masks[next]) | (b[last] ^ ~masks[last]));
    return (b[x] ^ (masks[x] ^ wanted)) ^ ((b[next] ^ ~masks[next]) & (b[last] ^ masks[last]));
}

CS_INLINE void row(word *out, const word *a, const word *effect, const word *constant, word *parity, unsigned y,
                   unsigned part)
{
    static const uint8_t rho[CS_KECCAK_LANES] = {
        0, 1, 62, 28, 27, 36, 44, 6, 55, 20, 3, 10, 43, 25, 39, 41, 45, 15, 21, 8, 18, 2, 61, 56, 14,
    };
    word b[5], masks[5];
    KECCAK_UNROLLED
    for (unsigned x = 0; x < 5; x++) {
        const unsigned column = (x + 3 * y) % 5, lane = column + 5 * x, from = source_part(part, rho[lane]);
        b[x] = rotated(a[PARTS * lane + from] ^ effect[PARTS * column + from], part, rho[lane]);
        masks[x] = mask_of(COMPLEMENTED_LANES, lane) ^ mask_of(COMPLEMENTED_COLUMNS, column);
    }
    KECCAK_UNROLLED
    for (unsigned x = 0; x < 5; x++) {
        const unsigned lane = x + 5 * y;
        const word result = chi(b, masks, x, mask_of(COMPLEMENTED_LANES, lane)) ^ (lane ? 0 : constant[part]);
        out[PARTS * lane + part] = result;
        if (SUMS_EARLY)
            parity[PARTS * x + part] = pinned(y ? parity[PARTS * x + part] ^ result : result);
    }
}

CS_INLINE void sum_columns(word *parity, const word *a)
{
    KECCAK_UNROLLED
    for (unsigned i = 0; i < 5 * PARTS; i++)
        parity[i] = pinned(a[i] ^ a[i + 5 * PARTS] ^ a[i + 10 * PARTS] ^ a[i + 15 * PARTS] ^ a[i + 20 * PARTS]);
}

CS_INLINE void one_round(word *out, const word *a, const word *constant, word *parity)
{
    word effect[5 * PARTS];
    if (!SUMS_EARLY)
        sum_columns(parity, a);
    KECCAK_UNROLLED
    for (unsigned i = 0; i < 5 * PARTS; i++) {
        const unsigned x = i / PARTS, part = i % PARTS;
        const word right = parity[PARTS * ((x + 1) % 5) + source_part(part, 1)];
        effect[i] = pinned(parity[PARTS * ((x + 4) % 5) + part] ^ rotated(right, part, 1));
    }
    KECCAK_UNROLLED
    for (unsigned i = 0; i < 5 * PARTS; i++)
        row(out, a, effect, constant, parity, i % 5, i / 5);
}

CS_INLINE void all_rounds(word *state, const word *constants)
{
    word copy[PARTS * CS_KECCAK_LANES], parity[5 * PARTS], *from = state, *to = copy;
    complement(state);
    if (SUMS_EARLY)
        sum_columns(parity, state);
    KECCAK_ROLLED
    for (const word *constant = constants; constant != constants + PARTS * CS_KECCAK_ROUNDS; constant += PARTS) {
        word *written = to;
        one_round(to, from, constant, parity);
        to = from;
        from = written;
    }
    complement(state);
}
