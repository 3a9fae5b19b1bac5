# The look of every chart. To restyle, copy this folder, edit it, and pass it to
# "poolbench report --style". Room for text is worked out for fonts about as wide as these.

typeface   = "Arial"
text_font  = typeface . ",13"
small_font = typeface . ",12"
bold_font  = typeface . " Bold,13"
title_font = typeface . " Bold,16"

paper     = 0xffffff
ink       = 0x1f2328
muted_ink = 0x59636e
alarm_ink = 0xb3261e
grid_ink  = 0xe3e6ea
shade     = 0xf1f2f4

# Series n takes the nth colour and the nth marker. The lists differ in length, so 110 series pass
# before a pair comes again. The colours are from Okabe and Ito's and Paul Tol's colour-blind-safe sets.
array colours[10] = [0x0072b2, 0xe69f00, 0x009e73, 0xcc79a7, 0xd55e00, 0x56b4e9, 0x332288, 0x999933, 0x882255, 0x666666]
array markers[11] = [7, 5, 9, 13, 11, 15, 6, 4, 8, 12, 10]
colour(n) = colours[int(n) % |colours| + 1]
marker(n) = markers[int(n) % |markers| + 1]
dashes(n) = int(n) / |colours| % 4 + 1
marker_size = 0.95
line_width  = 1.8

# Guides, such as the ideal. The SVG terminal takes up a new dash pattern only with a new colour.
guide_dashes(n) = int(n) % 4 + 2
guide_ink(n) = 0x444a50 + int(n)

# A heat map's fill and text, for a share from 0 to 1.
mix(from, to, share) = int(from + (to - from) * share)
blue(depth) = mix(240, 8, depth) * 65536 + mix(246, 81, depth) * 256 + mix(252, 156, depth)
heat(share) = blue(abs(share) ** 0.7)
heat_ink(share) = share > 0.58 ? paper : ink
