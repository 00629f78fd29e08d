/* SMO on the most violating pair. Build it with: cc -O2 -shared -fPIC smo.c -o libsmo.so -lm
 *
 * K is the n x n Gram matrix, and y holds +1 and -1. `coef` comes in as zeros and goes out as alpha * y.
 * The result is rho, and the score of a point x is sum(coef[j] K(x_j, x)) - rho.
 */
#include <math.h>

double smo(int n, const double *K, const double *y, double C, double tol, double *coef)
{
    for (;;) {
        int up = 0, down = 0;
        double highest = -INFINITY, lowest = INFINITY, room_up = 0, room_down = 0;
        for (int i = 0; i < n; i++) {
            double gradient = y[i];
            for (int j = 0; j < n; j++)
                gradient -= K[i * n + j] * coef[j];
            double above = (y[i] > 0 ? C : 0) - coef[i], below = coef[i] - (y[i] > 0 ? 0 : -C);
            if (above > 1e-12 && gradient > highest)
                up = i, highest = gradient, room_up = above;
            if (below > 1e-12 && gradient < lowest)
                down = i, lowest = gradient, room_down = below;
        }
        if (highest - lowest < tol)
            return -(highest + lowest) / 2;

        double curvature = K[up * n + up] + K[down * n + down] - 2 * K[up * n + down];
        double step = fmin((highest - lowest) / fmax(curvature, 1e-12), fmin(room_up, room_down));
        coef[up] += step;
        coef[down] -= step;
    }
}
