# Symbols that a worked solution explains where it first uses them, in LaTeX.
level: c \text{ is the confidence level}
against: \beta^{*} \text{ is the value under } H_0
x_factor: a_x \text{ is the factor that converts } x
y_factor: a_y \text{ is the factor that converts } y
x_offset: c_x \text{ is what is then added to } x
y_offset: c_y \text{ is what is then added to } y
