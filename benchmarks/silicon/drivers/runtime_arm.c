/* Memory for newlib's malloc. */
void *_sbrk(int size)
{
    static _Alignas(8) char heap[1 << 18];
    static int used;
    return heap + (used += size) - size;
}
