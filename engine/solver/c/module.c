/* The kernel as Python sees it. _kernel.pyi describes the calls, and compiled.py makes them. */
#define Py_LIMITED_API 0x030B0000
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

static int read_weights(PyObject *packed, void *into) {
    int values[sizeof(Weights) / sizeof(int)];
    Py_ssize_t count = (Py_ssize_t)(sizeof values / sizeof *values);
    if (!PyTuple_Check(packed) || PyTuple_Size(packed) != count)
        return refuse("these are not the kernel's weights; it may need building again");
    for (Py_ssize_t at = 0; at < count; at++) {
        long value = PyLong_AsLong(PyTuple_GetItem(packed, at));
        if (value == -1 && PyErr_Occurred()) return 0;
        if (value < -HEAVIEST_WEIGHT || value > HEAVIEST_WEIGHT)
            return refuse("a weight is too heavy");
        values[at] = (int)value;
    }
    memcpy(into, values, sizeof values);
    return 1;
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
    Budget budget = {limit, 0, 0, must_stop, caller};
    if (memory > 0) budget.memory = (uint64_t)memory < SIZE_MAX ? (size_t)memory : SIZE_MAX;
    return budget;
}

static PyObject *answer(const Caller *caller, Verdict verdict, const Budget *budget,
                        const void *bytes, size_t size) {
    if (caller->failed) return NULL;
    bool won = verdict == WINNABLE && size;
    return Py_BuildValue("iLy#", (int)verdict, (long long)budget->spent,
                         won ? (const char *)bytes : "", (Py_ssize_t)(won ? size : 0));
}

static PyObject *kernel_search(PyObject *module, PyObject *arguments) {
    (void)module;
    Request request;
    Caller caller = {NULL, NULL, false};
    PyObject *board, *others, *result = NULL;
    long long shortening, limit, memory;
    if (!PyArg_ParseTuple(arguments, "O&OO!O&O&LLLO", read_rules, &request.rules, &board,
                          &PyTuple_Type, &others, read_weights, &request.finding, read_weights,
                          &request.shortening, &shortening, &limit, &memory, &caller.stop) ||
        !read_board(board, &request.rules, &request.board))
        return NULL;
    request.shortening_positions = shortening > 0 ? shortening : 0;
    request.avoid_count = (size_t)PyTuple_Size(others);
    Board *avoid = calloc(request.avoid_count + 1, sizeof(Board));
    if (!avoid) return PyErr_NoMemory();
    request.avoid = avoid;
    int read = 1;
    for (size_t at = 0; read && at < request.avoid_count; at++)
        read = read_board(PyTuple_GetItem(others, (Py_ssize_t)at), &request.rules, &avoid[at]);
    if (read) {
        Budget budget = make_budget(limit, memory, &caller);
        Line line = {NULL, 0};
        caller.thread = PyEval_SaveThread();
        Verdict verdict = solve(&request, &budget, &line);
        PyEval_RestoreThread(caller.thread);
        result = answer(&caller, verdict, &budget, line.bytes, line.size);
        free(line.bytes);
    }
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
    return answer(&caller, verdict, &budget, order, left);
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
    {"dig", kernel_dig, METH_VARARGS, "Search a packed board on which piles are never built."},
    {"scan", kernel_scan, METH_VARARGS, "The first deal of a range that digging wins."},
    {NULL, NULL, 0, NULL},
};

static PyModuleDef definition = {
    PyModuleDef_HEAD_INIT,
    "_kernel",
    "The solver's compiled search.",
    0,
    methods,
    NULL,
    NULL,
    NULL,
    NULL,
};

PyMODINIT_FUNC PyInit__kernel(void) { return PyModuleDef_Init(&definition); }
