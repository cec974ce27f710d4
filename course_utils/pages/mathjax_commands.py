"""Define the commands that JupyterLab's MathJax has and math-core lacks."""

from course_utils.pages.latex_macros import Macros

_DEFINITIONS = r"""
% JupyterLab numbers no equation unless it has a \tag.
\newenvironment{align}{\begin{aligned}}{\end{aligned}}
\newenvironment{flalign}{\begin{aligned}}{\end{aligned}}
\newenvironment{split}{\begin{aligned}}{\end{aligned}}
\newenvironment{alignat}[1]{\begin{aligned}}{\end{aligned}}
\newenvironment{alignedat}[1]{\begin{aligned}}{\end{aligned}}
\newenvironment{eqnarray}{\begin{darray}{rcl}}{\end{darray}}
\newenvironment{gather}{\begin{gathered}}{\end{gathered}}
\newenvironment{multline}{\begin{gathered}}{\end{gathered}}
\newenvironment{equation}{}{}
\newenvironment{smallmatrix}{\begin{subarray}{c}}{\end{subarray}}
\def\nonumber{} \def\notag{}

% Plain TeX's tables.
\def\cr{\\} \def\newline{\\}
\def\matrix#1{\begin{matrix}#1\end{matrix}} \def\array{\matrix}
\def\pmatrix#1{\begin{pmatrix}#1\end{pmatrix}}
\def\eqalign#1{\begin{aligned}#1\end{aligned}}
\def\displaylines#1{\begin{gathered}#1\end{gathered}}
\def\substack#1{{\begin{subarray}{c}#1\end{subarray}}}

% Sizes and fine positions, which are ignored.
\def\tiny{} \def\Tiny{} \def\scriptsize{} \def\footnotesize{} \def\small{} \def\normalsize{}
\def\large{} \def\Large{} \def\LARGE{} \def\huge{} \def\Huge{}
\def\hfil{} \def\hfill{} \def\strut{} \def\vcenter{} \def\nonscript{} \def\require#1{}
\newcommand\smash[2][]{{#2}} \def\llap{} \def\rlap{}

% Fonts and boxes.
\def\mbox{\text} \def\hbox{\text} \def\textnormal{\text} \def\textup{\text}
\def\fbox#1{\boxed{\text{#1}}} \def\framebox{\fbox}
\def\colorbox#1{\fbox} \def\fcolorbox#1#2{\fbox} \newcommand\bbox[2][]{\boxed{#2}}
\def\pmb{\boldsymbol} \def\mathnormal{} \def\mit{} \def\scr{\cal} \def\mathup{\mathrm}
\def\mathbfit{\boldsymbol}
\newcommand\textcolor[3][]{{\color[#1]{#2}#3}}
\def\href#1{} \def\class#1{} \def\style#1{} \def\cssId#1{}

% Symbols.
\def\cancelto#1#2{{\cancel{#2}^{\nearrow#1}}}
\def\stackbin{\overset} \def\buildrel#1\over{\overset{#1}}
\def\overunderset#1#2#3{\overset{#1}{\underset{#2}{#3}}} \def\root#1\of{\sqrt[#1]}
\def\dotsb{\cdots} \def\dotsi{\cdots} \def\dotsm{\cdots} \def\dotsc{\ldots} \def\dotso{\ldots}
\def\intop{\int\limits} \def\smallint{\int} \def\varliminf{\liminf} \def\varlimsup{\limsup}
\def\centerdot{\cdot} \def\smallsetminus{\setminus} \def\varpropto{\propto}
\def\thicksim{\sim} \def\thickapprox{\approx} \def\shortmid{\mid} \def\shortparallel{\parallel}
\def\arrowvert{\vert} \def\Arrowvert{\Vert} \def\centernot{\not}
\def\TeX{\text{TeX}} \def\LaTeX{\text{LaTeX}}
"""
_MACROS = Macros()
_MACROS.expand(_DEFINITIONS)
MATHJAX_COMMANDS = _MACROS.defined
