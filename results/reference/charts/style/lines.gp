# A line a series, with intervals. "series" lists their numbers. A failed point breaks its line.

set grid ytics back linestyle 100
plot for [n in series] data using 1:($7 == n + 0 ? $2 : NaN) with lines \
         linewidth line_width dashtype dashes(n + 0) linecolor rgb colour(n + 0), \
     data using 1:($3 < $4 ? $2 : NaN):3:4:(colour($7)) with yerrorbars \
         pointtype -1 linecolor rgb variable, \
     data using 1:2:(marker($7)):(colour($7)) with points \
         pointtype variable pointsize symbol_size linecolor rgb variable
