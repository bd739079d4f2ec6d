#include "plot/grid.h"

#include <stdlib.h>

#include "base/mem.h"
#include "base/utf8.h"

/* The series follow Okabe and Ito's palette. */
static const struct {
    int of_256;
    int of_8;
} colours[INK_COUNT] = {
    [INK_PLAIN] = {-1, -1},      [INK_FAINT] = {244, -1},    [INK_ALERT] = {166, 1},
    [INK_GOOD] = {36, 6},        [INK_SERIES] = {32, 6},     [INK_SERIES + 1] = {172, 3},
    [INK_SERIES + 2] = {169, 5}, [INK_SERIES + 3] = {36, 2}, [INK_SERIES + 4] = {99, 4},
    [INK_SERIES + 5] = {137, 1},
};

int ink_colour_256(unsigned ink)
{
    return colours[ink].of_256;
}

int ink_colour_8(unsigned ink)
{
    return colours[ink].of_8;
}

static const char *ascii_for(uint32_t codepoint)
{
    static const struct {
        const char *characters;
        const char *ascii;
    } twins[] = {
        {"─·–", "-"},     {"│┤┊├", "|"}, {"└┬┼◆", "+"}, {"━▓", "="},   {"●", "o"},     {"µ", "u"},
        {"≥", ">="},      {"≤", "<="},   {"…", "..."},  {"×", "x"},    {"→", "->"},    {"←", "<-"},
        {"▲↑", "^"},      {"▼↓", "v"},   {"▁▂░", "."},  {"▃▄▅▒", ":"}, {"▔", "'"},     {"▀", ":"},
        {"▆▇█▉▊▋▌", "#"}, {"▍▎▏", "|"},  {"›▸", ">"},   {"±", "+-"},   {"√", "sqrt "},
    };
    for (size_t i = 0; i < COUNT_OF(twins); i++) {
        for (struct text rest = text_of(twins[i].characters); rest.len;) {
            if (utf8_next(&rest) == codepoint)
                return twins[i].ascii;
        }
    }
    return "?";
}

/* Steps through text as cells will show it. */
struct glyphs {
    struct text rest;
    enum charset charset;
    const char *pending; /* the rest of an ASCII stand-in */
};

static uint32_t next_glyph(struct glyphs *glyphs)
{
    while (!glyphs->pending || !*glyphs->pending) {
        if (glyphs->rest.len == 0)
            return 0;
        uint32_t codepoint = utf8_next(&glyphs->rest);
        if (utf8_is_control(codepoint))
            codepoint = UTF8_REPLACEMENT;
        if (codepoint < 0x80 || (glyphs->charset != CHARSET_ASCII && utf8_columns(codepoint)))
            return codepoint;
        if (utf8_columns(codepoint))
            glyphs->pending = ascii_for(codepoint);
    }
    return (unsigned char)*glyphs->pending++;
}

static int columns_of(struct text text, enum charset charset)
{
    struct glyphs glyphs = {text, charset, NULL};
    int columns = 0;
    for (uint32_t glyph = next_glyph(&glyphs); glyph; glyph = next_glyph(&glyphs))
        columns += utf8_columns(glyph);
    return columns;
}

int text_columns(const char *text, enum charset charset)
{
    return columns_of(text_of(text), charset);
}

void text_for_charset(struct buf *out, struct text text, enum charset charset)
{
    struct glyphs glyphs = {text, charset, NULL};
    for (uint32_t glyph = next_glyph(&glyphs); glyph; glyph = next_glyph(&glyphs))
        utf8_add(out, glyph);
}

void grid_init(struct grid *grid, int width, int height, enum charset charset)
{
    *grid = (struct grid){int_max(width, 0), int_max(height, 0), charset, NULL};
    size_t count = (size_t)grid->width * (size_t)grid->height;
    grid->cells = mem_resize(NULL, count, sizeof *grid->cells);
    for (size_t i = 0; i < count; i++)
        grid->cells[i] = (struct cell){' ', INK_PLAIN};
}

void grid_free(struct grid *grid)
{
    free(grid->cells);
    *grid = (struct grid){0};
}

struct canvas grid_canvas(struct grid *grid)
{
    return (struct canvas){grid, 0, 0, grid->width, grid->height};
}

struct canvas canvas_part(struct canvas canvas, int x, int y, int width, int height)
{
    x = int_max(x, 0);
    y = int_max(y, 0);
    return (struct canvas){canvas.grid, canvas.x + x, canvas.y + y,
                           int_clamp(width, 0, canvas.width - x),
                           int_clamp(height, 0, canvas.height - y)};
}

static struct cell *cell_at(struct canvas canvas, int x, int y)
{
    if (x < 0 || y < 0 || x >= canvas.width || y >= canvas.height)
        return NULL;
    return grid_cell(canvas.grid, canvas.x + x, canvas.y + y);
}

/* Overwriting half of a wide character blanks the other half. */
static void set_cell(struct canvas canvas, int x, int y, uint32_t codepoint, unsigned style)
{
    struct cell *cell = cell_at(canvas, x, y);
    if (!cell)
        return;
    if (cell->codepoint == 0 && codepoint)
        cell[-1].codepoint = ' ';
    if (canvas.x + x + 1 < canvas.grid->width && cell[1].codepoint == 0)
        cell[1].codepoint = ' ';
    *cell = (struct cell){codepoint, (uint8_t)style};
}

void canvas_put_codepoint(struct canvas canvas, int x, int y, uint32_t codepoint, unsigned style)
{
    if (codepoint >= 0x80 && canvas.grid->charset == CHARSET_ASCII)
        codepoint = (unsigned char)ascii_for(codepoint)[0];
    set_cell(canvas, x, y, codepoint, style);
}

void canvas_put(struct canvas canvas, int x, int y, const char *glyph, unsigned style)
{
    struct text text = text_of(glyph);
    canvas_put_codepoint(canvas, x, y, utf8_next(&text), style);
}

void canvas_repeat(struct canvas canvas, int x, int y, int count, const char *glyph, unsigned style)
{
    for (int i = 0; i < count; i++)
        canvas_put(canvas, x + i, y, glyph, style);
}

static int draw_until(struct canvas canvas, int x, int y, struct text text, int end, unsigned style)
{
    struct glyphs glyphs = {text, canvas.grid->charset, NULL};
    for (uint32_t glyph = next_glyph(&glyphs); glyph; glyph = next_glyph(&glyphs)) {
        int columns = utf8_columns(glyph);
        if (x + columns > end)
            break;
        if (x >= 0)
            set_cell(canvas, x, y, glyph, style);
        if (x >= 0 && columns == 2)
            set_cell(canvas, x + 1, y, 0, style);
        x += columns;
    }
    return x;
}

int canvas_text(struct canvas canvas, int x, int y, const char *text, unsigned style)
{
    enum charset charset = canvas.grid->charset;
    int ellipsis_at = canvas.width - text_columns("…", charset);
    if (x + text_columns(text, charset) <= canvas.width || ellipsis_at <= x)
        return draw_until(canvas, x, y, text_of(text), canvas.width, style);
    x = draw_until(canvas, x, y, text_of(text), ellipsis_at, style);
    return draw_until(canvas, x, y, text_of("…"), canvas.width, style);
}

void canvas_text_right(struct canvas canvas, int end, int y, const char *text, unsigned style)
{
    int x = int_max(0, end - text_columns(text, canvas.grid->charset));
    canvas_text(canvas_part(canvas, 0, 0, end, canvas.height), x, y, text, style);
}

static bool is_unit(struct text word)
{
    static const char *const units[] = {"ns", "µs",  "ms",  "s",   "min", "h", "d", "B",
                                        "k",  "KiB", "MiB", "GiB", "TiB", "M", "G", "MiB/s"};
    while (word.len && strchr(".,;:)", word.ptr[word.len - 1]))
        word.len--;
    for (size_t i = 0; i < COUNT_OF(units); i++) {
        if (text_equals(word, units[i]))
            return true;
    }
    return false;
}

/* A number keeps its unit with it. A word too long for a row is cut into pieces that fit. */
static struct text take_word(struct text *rest, int width, enum charset charset)
{
    struct text start = *rest;
    struct text word = eat_field(rest, ' ');
    struct text after = *rest;
    struct text next = eat_field(&after, ' ');
    if (word.len && is_digit(word.ptr[word.len - 1]) && is_unit(next)) {
        word.len += 1 + next.len;
        *rest = after;
    }
    if (columns_of(word, charset) <= width)
        return word;
    *rest = start;
    utf8_next(rest);
    for (struct text more = *rest; more.len; *rest = more) {
        utf8_next(&more);
        if (columns_of(text_between(start.ptr, more.ptr), charset) > width)
            break;
    }
    return text_between(start.ptr, rest->ptr);
}

int canvas_wrap(struct canvas canvas, const char *text, unsigned style)
{
    enum charset charset = canvas.grid->charset;
    int x = 0;
    int y = 0;
    for (struct text rest = text_of(text); rest.len && canvas.width;) {
        struct text word = take_word(&rest, canvas.width, charset);
        if (x && x + 1 + columns_of(word, charset) > canvas.width) {
            x = 0;
            y++;
        }
        if (x)
            set_cell(canvas, x++, y, ' ', style);
        x = draw_until(canvas, x, y, word, canvas.width, style);
    }
    return y + 1;
}

bool canvas_is_blank(struct canvas canvas, int x, int y)
{
    const struct cell *cell = cell_at(canvas, x, y);
    return cell && cell->codepoint == ' ';
}

static void restyle(struct canvas canvas, unsigned kept, unsigned added)
{
    for (int y = 0; y < canvas.height; y++) {
        for (int x = 0; x < canvas.width; x++) {
            struct cell *cell = grid_cell(canvas.grid, canvas.x + x, canvas.y + y);
            cell->style = (uint8_t)((cell->style & kept) | added);
        }
    }
}

void canvas_add_style(struct canvas canvas, unsigned flags)
{
    restyle(canvas, ~0U, flags);
}

void canvas_set_style(struct canvas canvas, unsigned style)
{
    restyle(canvas, 0, style);
}

void canvas_copy(struct canvas canvas, const struct grid *source, int first_row)
{
    size_t width = (size_t)int_min(canvas.width, source->width);
    for (int y = 0; width && y < canvas.height && first_row + y < source->height; y++) {
        memcpy(grid_cell(canvas.grid, canvas.x, canvas.y + y), grid_cell(source, 0, first_row + y),
               width * sizeof(struct cell));
    }
}
