/* The kernel as Python sees it. _kernel.pyi describes the calls, and compiled.py makes them. */
#define PY_SSIZE_T_CLEAN
#include <Python.h>
#include <stdlib.h>
#include <string.h>

#include "kernel.h"

enum { HEAVIEST_WEIGHT = 20000 }; /* low enough that no score overflows */

static int refuse(const char *message) {
    PyErr_SetString(PyExc_ValueError, message);
    return 0;
}

static int read_rules(PyObject *packed, void *into) {
    Rules *rules = into;
    if (!PyArg_Parse(packed, "(iiiiipp)", &rules->decks, &rules->piles, &rules->cells,
                     &rules->build, &rules->empty_pile, &rules->from_home, &rules->free_runs))
        return 0;
    if (rules->decks < 1 || rules->decks > 2 || rules->piles < 1 || rules->piles > MOST_PILES ||
        rules->cells < 0 || rules->cells > MOST_CELLS)
        return refuse("the rules are out of range");
    return 1;
}

static int read_numbers(PyObject *packed, int *into, size_t count) {
    if (!PyTuple_Check(packed) || (size_t)PyTuple_Size(packed) != count)
        return refuse("these are not the kernel's numbers; it may need building again");
    for (size_t at = 0; at < count; at++) {
        long value = PyLong_AsLong(PyTuple_GetItem(packed, (Py_ssize_t)at));
        if (value == -1 && PyErr_Occurred()) return 0;
        if (value < -HEAVIEST_WEIGHT || value > HEAVIEST_WEIGHT)
            return refuse("a number is out of range");
        into[at] = (int)value;
    }
    return 1;
}

static int read_weights(PyObject *packed, void *into) {
    return read_numbers(packed, into, sizeof(Weights) / sizeof(int));
}

static int read_guide(PyObject *packed, void *into) {
    return read_numbers(packed, into, sizeof(Guide) / sizeof(int));
}

/* The search's arrays are sized for real decks, so a card may not turn up too often. */
static bool count_card(const Rules *rules, const Board *board, uint8_t counts[64], uint8_t card) {
    if (card >= 64 || RANK(card) < 1 || RANK(card) > KING) return false;
    int home = RANK(card) <= board->lower[SUIT(card)];
    if (rules->decks == 2) home += RANK(card) <= board->higher[SUIT(card)];
    return ++counts[card] + home <= rules->decks;
}

static int read_board(PyObject *packed, const Rules *rules, Board *board) {
    char *text;
    Py_ssize_t length;
    if (PyBytes_AsStringAndSize(packed, &text, &length) < 0) return 0;
    const uint8_t *next = (const uint8_t *)text, *end = next + length;
    uint8_t counts[64] = {0};
    memset(board, 0, sizeof *board);
    if (length < 2 * SUITS + rules->cells) return refuse("the board is cut short");
    for (int suit = 0; suit < SUITS; suit++) {
        board->higher[suit] = *next++;
        board->lower[suit] = *next++;
        if (board->higher[suit] > KING || board->lower[suit] > board->higher[suit])
            return refuse("a foundation is out of range");
    }
    for (int slot = 0; slot < rules->cells; slot++) {
        board->cells[slot] = *next++;
        if (board->cells[slot] && !count_card(rules, board, counts, board->cells[slot]))
            return refuse("the board has a card too many");
    }
    int slot = 0;
    for (; next < end && slot < rules->piles; next++) {
        if (!*next)
            slot++;
        else if (count_card(rules, board, counts, *next))
            board->piles[slot][board->heights[slot]++] = *next;
        else
            return refuse("the board has a card too many");
    }
    return slot == rules->piles - 1 ? 1 : refuse("the board has the wrong number of piles");
}

/* A tuple of boards, which the caller frees; or NULL, with an exception. */
static Board *read_boards(PyObject *packed, const Rules *rules, size_t *count) {
    *count = (size_t)PyTuple_Size(packed);
    Board *boards = calloc(*count + 1, sizeof(Board));
    if (!boards) PyErr_NoMemory();
    for (size_t at = 0; boards && at < *count; at++)
        if (!read_board(PyTuple_GetItem(packed, (Py_ssize_t)at), rules, &boards[at])) {
            free(boards);
            return NULL;
        }
    return boards;
}

typedef struct {
    PyObject *stop;
    PyThreadState *thread;
    bool failed; /* an exception is waiting */
} Caller;

/* Takes the GIL for a moment, to let Ctrl-C and the caller end the search. */
static bool must_stop(void *context) {
    Caller *caller = context;
    if (caller->failed) return true;
    PyEval_RestoreThread(caller->thread);
    int answer = PyErr_CheckSignals();
    if (!answer && caller->stop != Py_None) {
        PyObject *result = PyObject_CallNoArgs(caller->stop);
        answer = result ? PyObject_IsTrue(result) : -1;
        Py_XDECREF(result);
    }
    caller->failed = answer < 0;
    caller->thread = PyEval_SaveThread();
    return answer != 0;
}

static Budget make_budget(long long limit, long long memory, Caller *caller) {
    Budget budget = {limit, 0, 0, must_stop, caller, false};
    if (memory > 0) budget.memory = (uint64_t)memory < SIZE_MAX ? (size_t)memory : SIZE_MAX;
    return budget;
}

/* Python would make None of a null pointer. */
static const char *bytes_of(const Line *line) { return line->size ? (char *)line->bytes : ""; }

static PyObject *kernel_search(PyObject *module, PyObject *arguments) {
    (void)module;
    Request request;
    Caller caller = {NULL, NULL, false};
    PyObject *board, *others, *result = NULL;
    Board *avoid;
    int explain;
    long long limit, memory;
    if (!PyArg_ParseTuple(arguments, "O&OO!O&pLLO", read_rules, &request.rules, &board,
                          &PyTuple_Type, &others, read_weights, &request.weights, &explain, &limit,
                          &memory, &caller.stop) ||
        !read_board(board, &request.rules, &request.board) ||
        !(request.avoid = avoid = read_boards(others, &request.rules, &request.avoid_count)))
        return NULL;
    Budget budget = make_budget(limit, memory, &caller);
    Line line = {NULL, 0};
    uint8_t heights[2 * SUITS] = {0};
    caller.thread = PyEval_SaveThread();
    Verdict verdict = solve(&request, &budget, &line, explain ? heights : NULL);
    PyEval_RestoreThread(caller.thread);
    if (!caller.failed)
        result = Py_BuildValue("iLy#y#", (int)verdict, (long long)budget.spent, bytes_of(&line),
                               (Py_ssize_t)line.size, heights, (Py_ssize_t)sizeof heights);
    free(line.bytes);
    free(avoid);
    return result;
}

static int read_costs(PyObject *packed, int *costs, size_t count) {
    if (!costs) {
        PyErr_NoMemory();
        return 0;
    }
    if (!count) return refuse("there is no win to shorten");
    if (!read_numbers(packed, costs, count)) return 0;
    for (size_t at = 0; at < count; at++)
        if (costs[at] < (at ? costs[at - 1] : 0)) return refuse("the costs are out of order");
    return 1;
}

static PyObject *kernel_shorten(PyObject *module, PyObject *arguments) {
    (void)module;
    Request request;
    Guide guide;
    Par par = {0};
    Caller caller = {NULL, NULL, false};
    PyObject *known, *known_costs, *others, *result = NULL;
    Board *boards = NULL, *avoid = NULL;
    int *costs = NULL;
    long long limit, memory;
    if (PyArg_ParseTuple(arguments, "O&O!OO!O&O&pLLO", read_rules, &request.rules, &PyTuple_Type,
                         &known, &known_costs, &PyTuple_Type, &others, read_weights,
                         &request.weights, read_guide, &guide, &par.proves, &limit, &memory,
                         &caller.stop) &&
        (request.avoid = avoid = read_boards(others, &request.rules, &request.avoid_count)) &&
        (par.boards = boards = read_boards(known, &request.rules, &par.count)) &&
        read_costs(known_costs, costs = calloc(par.count + 1, sizeof *costs), par.count)) {
        request.board = boards[0];
        par.costs = costs;
        Budget budget = make_budget(limit, memory, &caller);
        caller.thread = PyEval_SaveThread();
        shorten(&request, &guide, &budget, &par);
        PyEval_RestoreThread(caller.thread);
        if (!caller.failed)
            result = Py_BuildValue("Lny#i", (long long)budget.spent, (Py_ssize_t)par.start,
                                   bytes_of(&par.line), (Py_ssize_t)par.line.size, par.at_least);
    }
    free(par.line.bytes);
    free(costs);
    free(boards);
    free(avoid);
    return result;
}

static PyObject *kernel_dig(PyObject *module, PyObject *arguments) {
    (void)module;
    Rules rules;
    Board board;
    Caller caller = {NULL, NULL, false};
    PyObject *packed;
    long long limit;
    if (!PyArg_ParseTuple(arguments, "O&OLO", read_rules, &rules, &packed, &limit, &caller.stop) ||
        !read_board(packed, &rules, &board))
        return NULL;
    Budget budget = make_budget(limit, 0, &caller);
    Card order[DECK];
    size_t left = DECK;
    for (int suit = 0; suit < SUITS; suit++) left -= board.lower[suit];
    caller.thread = PyEval_SaveThread();
    Verdict verdict = dig(&rules, &board, &budget, order);
    PyEval_RestoreThread(caller.thread);
    if (caller.failed) return NULL;
    return Py_BuildValue("iLy#", (int)verdict, (long long)budget.spent, order,
                         (Py_ssize_t)(verdict == WINNABLE ? left : 0));
}

static PyObject *kernel_scan(PyObject *module, PyObject *arguments) {
    (void)module;
    Rules rules;
    long long number, end;
    if (!PyArg_ParseTuple(arguments, "O&LL", read_rules, &rules, &number, &end)) return NULL;
    PyThreadState *thread = PyEval_SaveThread();
    while (number < end && !can_dig_deal(&rules, (uint64_t)number)) number++;
    PyEval_RestoreThread(thread);
    return PyLong_FromLongLong(number);
}

static PyMethodDef methods[] = {
    {"search", kernel_search, METH_VARARGS, "Search a packed board."},
    {"shorten", kernel_shorten, METH_VARARGS, "Shorten a win, and bound any other."},
    {"dig", kernel_dig, METH_VARARGS, "Search a packed board on which piles are never built."},
    {"scan", kernel_scan, METH_VARARGS, "The first deal of a range that digging wins."},
    {NULL, NULL, 0, NULL},
};

/* Calls share nothing, so a free-threaded Python need not turn its GIL on. */
static PyModuleDef_Slot slots[] = {
#ifdef Py_GIL_DISABLED
    {Py_mod_gil, Py_MOD_GIL_NOT_USED},
#endif
    {0, NULL},
};

static PyModuleDef definition = {
    PyModuleDef_HEAD_INIT,
    "_kernel",
    "The solver's compiled search.",
    0,
    methods,
    slots,
    NULL,
    NULL,
    NULL,
};

PyMODINIT_FUNC PyInit__kernel(void) { return PyModuleDef_Init(&definition); }
