/* Draws speed-ups as an SVG bar chart, the slowest first. */
typedef struct { double gain; const char *name; } Bar;

static inline void write_chart(const char *path, Bar *bars, int count, double mean)
{
    enum { LEFT = 150, WIDTH = 520, TOP = 58, ROW = 17 };
    FILE *svg = fopen(path, "w");
    if (!svg) { perror(path); exit(2); }
    qsort(bars, count, sizeof *bars, by_value);
    const int most = (int)ceil(bars[count - 1].gain), bottom = TOP + count * ROW;
    const double unit = (double)WIDTH / most;
    fprintf(svg, "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 %d %d' width='%d' font-family='sans-serif' "
            "font-size='12' fill='#24292f'>\n<rect width='100%%' height='100%%' fill='white'/>\n"
            "<text x='%d' y='22' font-size='15' font-weight='bold'>Times as fast as OpenAL Soft, on whole scenes</text>\n",
            LEFT + WIDTH + 50, bottom + 28, LEFT + WIDTH + 50, LEFT);
    for (int tick = 0; tick <= most; tick++)
        fprintf(svg, "<path d='M%.1f %dV%d' stroke='%s'/><text x='%.1f' y='%d' text-anchor='middle'>%d</text>\n",
                LEFT + tick * unit, TOP - 4, bottom, tick == 1 ? "#57606a" : "#e1e4e8", LEFT + tick * unit, bottom + 16, tick);
    for (int row = 0; row < count; row++)
        fprintf(svg, "<text x='%d' y='%d' text-anchor='end'>%s</text><rect x='%d' y='%d' width='%.1f' height='12' "
                "fill='#2f6fba'/><text x='%d' y='%d' fill='white' font-size='10'>%.1f</text>\n",
                LEFT - 8, TOP + row * ROW + 10, bars[row].name, LEFT, TOP + row * ROW, bars[row].gain * unit,
                LEFT + 4, TOP + row * ROW + 10, bars[row].gain);
    fprintf(svg, "<path d='M%.1f %dV%d' stroke='#c2410c' stroke-dasharray='4 3'/><text x='%.1f' y='%d' fill='#c2410c' "
            "text-anchor='middle'>geometric mean %.1f</text>\n</svg>\n",
            LEFT + mean * unit, TOP - 10, bottom, LEFT + mean * unit, TOP - 15, mean);
    fclose(svg);
}
