// Its answers are right, but only by luck. To see why: dungeon stress examples/lucky.cpp
#include <cstdio>
#include <cstring>
#include <queue>

struct Cell {
    int level, row, column;
};

const Cell MOVES[6] = {{1, 0, 0}, {-1, 0, 0}, {0, 1, 0}, {0, -1, 0}, {0, 0, 1}, {0, 0, -1}};

int levels, rows, columns;
char cells[30][30][31];
int steps[30][30][30];

int escape(Cell start) {
    std::memset(steps, -1, sizeof steps);
    std::queue<Cell> queue;
    queue.push(start);
    steps[start.level][start.row][start.column] = 0;
    for (; !queue.empty(); queue.pop()) {
        Cell at = queue.front();
        int so_far = steps[at.level][at.row][at.column];
        if (cells[at.level][at.row][at.column] == 'E') return so_far;
        for (Cell move : MOVES) {
            int l = at.level + move.level, r = at.row + move.row, c = at.column + move.column;
            if (l < 0 || r < 0 || l >= levels || r >= rows) continue;
            if (cells[l][r][c] == '#' || c < 0 || c >= columns) continue;
            if (steps[l][r][c] >= 0) continue;
            steps[l][r][c] = so_far + 1;
            queue.push({l, r, c});
        }
    }
    return -1;
}

int main() {
    while (std::scanf("%d %d %d", &levels, &rows, &columns) == 3 && levels > 0) {
        Cell start = {0, 0, 0};
        for (int l = 0; l < levels; l++) {
            for (int r = 0; r < rows; r++) {
                if (std::scanf("%s", cells[l][r]) != 1) return 1;
                char *found = std::strchr(cells[l][r], 'S');
                if (found) start = {l, r, int(found - cells[l][r])};
            }
        }
        int minutes = escape(start);
        if (minutes < 0) std::puts("Trapped!");
        else std::printf("Escaped in %d minute(s).\n", minutes);
    }
}
