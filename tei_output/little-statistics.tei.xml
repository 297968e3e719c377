<?xml version='1.0' encoding='UTF-8'?>
<TEI xmlns="http://www.tei-c.org/ns/1.0" xml:lang="en">
<teiHeader>
<fileDesc>
<titleStmt>
<title>Little Statistics</title>
</titleStmt>
<publicationStmt><p>Converted from the file that the source description names.</p></publicationStmt>
<sourceDesc>
<bibl>little-statistics.pdf</bibl>
</sourceDesc>
</fileDesc>
<encodingDesc>
<appInfo>
<application ident="kgtools" version="0.1.0"><label>kgtools</label></application>
<application ident="kgtools-tei" version="1"><label>The kgtools encoding of a textbook</label></application>
</appInfo>
</encodingDesc>
</teiHeader>
<text>
<front>
<div type="section" xml:id="s1">
<pb n="i" xml:id="page1" facs="little-statistics.pdf#page=1"/>
<p><hi rend="bold">Little Statistics</hi></p>
<p>The kgtools authors</p>
</div>
<div type="contents" xml:id="s2">
<pb n="ii" xml:id="page2" facs="little-statistics.pdf#page=2"/>
<fw type="pageNum">ii</fw>
<head>Contents</head>
<list type="contents">
<item><title>Preface</title> <ref type="page" target="#s3">iii</ref></item>
<item><label>1</label> <title>Collecting data</title> <ref type="page" target="#s4">1</ref>
<list>
<item><label>1.1</label> <title>Populations and samples</title> <ref type="page" target="#s4.1">1</ref></item>
<item><label>1.2</label> <title>Variables</title> <ref type="page" target="#s4.2">1</ref></item>
<item><label>1.3</label> <title>Experiments</title> <ref type="page" target="#s4.3">2</ref></item>
</list></item>
<item><label>2</label> <title>Describing data</title> <ref type="page" target="#s5">3</ref>
<list>
<item><label>2.1</label> <title>Pictures</title> <ref type="page" target="#s5.1">3</ref></item>
<item><label>2.2</label> <title>The centre</title> <ref type="page" target="#s5.2">3</ref></item>
<item><label>2.3</label> <title>The spread</title> <ref type="page" target="#s5.3">3</ref></item>
</list></item>
<item><label>3</label> <title>Chance</title> <ref type="page" target="#s6">5</ref>
<list>
<item><label>3.1</label> <title>Probability</title> <ref type="page" target="#s6.1">5</ref></item>
<item><label>3.2</label> <title>Distributions</title> <ref type="page" target="#s6.2">5</ref></item>
<item><label>3.3</label> <title>Large samples</title> <ref type="page" target="#s6.3">6</ref></item>
</list></item>
<item><label>4</label> <title>Drawing conclusions</title> <ref type="page" target="#s7">7</ref>
<list>
<item><label>4.1</label> <title>Estimation</title> <ref type="page" target="#s7.1">7</ref></item>
<item><label>4.2</label> <title>Tests</title> <ref type="page" target="#s7.2">7</ref></item>
</list></item>
<item><label>5</label> <title>Relationships</title> <ref type="page" target="#s8">9</ref>
<list>
<item><label>5.1</label> <title>Correlation</title> <ref type="page" target="#s8.1">9</ref></item>
<item><label>5.2</label> <title>Regression</title> <ref type="page" target="#s8.2">9</ref></item>
</list></item>
<item><title>Index</title> <ref type="page" target="#s9">10</ref></item>
</list>
</div>
<div type="chapter" xml:id="s3">
<pb n="iii" xml:id="page3" facs="little-statistics.pdf#page=3"/>
<fw type="pageNum">iii</fw>
<head>Preface</head>
<p>This book is an illustration. It was written and typeset for the demo of kgtools, so that there is a textbook to convert without downloading one. The statistics in it is meant to be right, but the data in its examples are made up, and the book is too short and too tidy to show how well kgtools reads other books.</p>
</div>
</front>
<body>
<div type="chapter" n="1" xml:id="s4">
<pb n="1" xml:id="page4" facs="little-statistics.pdf#page=4"/>
<fw type="pageNum">1</fw>
<head>Collecting data</head>
<div type="section" n="1.1" xml:id="s4.1">
<head>Populations and samples</head>
<p><term corresp="#ix130 #ix132"><hi rend="bold">Statistics</hi></term> is the study of how to collect data and what may be concluded from them. The <term corresp="#ix98"><hi rend="bold">population</hi></term> is the whole group that we want to know about, and a <term corresp="#ix112 #ix115"><hi rend="bold">sample</hi></term> is the part of it that we observe. A number that describes the <term corresp="#ix98">population</term> is a <term corresp="#ix92"><hi rend="bold">parameter</hi></term> a number computed from the <term corresp="#ix112 #ix115">sample</term> is a <term corresp="#ix130 #ix132"><hi rend="bold">statistic</hi></term>. A <term corresp="#ix18">census</term> observes everyone, which is seldom affordable, so an <term corresp="#ix88">opinion poll</term> before an <term corresp="#ix44">election</term> asks perhaps a thousand voters and lets them stand for millions.</p>
<p>Whether they can depends on the <term corresp="#ix112 #ix115"><hi rend="bold">sampling</hi></term>. In a <term corresp="#ix117 #ix112 #ix115">simple random sample</term>, every group of the chosen size is equally likely to be drawn. <term corresp="#ix118 #ix112 #ix115">Stratified sampling</term> divides the <term corresp="#ix98">population</term> into similar groups and draws from each, while <term corresp="#ix116 #ix112 #ix115">cluster sampling</term> draws whole groups, such as schools or streets. A method that tends to miss the truth in one direction has <term corresp="#ix11"><hi rend="bold">bias</hi></term>. Asking only those who answer the <term corresp="#ix136">telephone</term> at noon brings <term corresp="#ix12 #ix11">selection bias</term>, and a larger <term corresp="#ix113 #ix112 #ix115">sample size</term> does not cure it.</p>
</div>
<div type="section" n="1.2" xml:id="s4.2">
<head>Variables</head>
<p>Whatever we record about each member of the <term corresp="#ix112 #ix115">sample</term> is a <term corresp="#ix144"><hi rend="bold">variable</hi></term>. A <term corresp="#ix145 #ix144">categorical variable</term> sorts cases into groups, as <term corresp="#ix15">blood type</term> does. A <term corresp="#ix147 #ix144">numerical variable</term> counts or measures, as <term corresp="#ix137">temperature</term> and <term corresp="#ix104">rainfall</term> do. The values together make a <term corresp="#ix31">data set</term>, usually a table with one row for each case. Gaps in it are <term corresp="#ix82">missing data</term>, and the reason for a gap often matters more than the gap.</p>
</div>
<div type="section" n="1.3" xml:id="s4.3">
<pb n="2" xml:id="page5" facs="little-statistics.pdf#page=5"/>
<fw type="header">Collecting data</fw>
<fw type="pageNum">2</fw>
<head>Experiments</head>
<p>An <term corresp="#ix87"><hi rend="bold">observational study</hi></term> only watches. If gardens with more <term corresp="#ix52">fertilizer</term> grow more <term corresp="#ix139">tomatoes</term>, the cause may be that keen gardeners also water more often. This mixing of causes is <term corresp="#ix25"><hi rend="bold">confounding</hi></term>. An <term corresp="#ix49"><hi rend="bold">experiment</hi></term> avoids it by <term corresp="#ix106">randomization</term>: chance decides which plots get the treatment and which form the <term corresp="#ix27">control group</term>. <term corresp="#ix53">Ronald Fisher</term> worked out much of this method on fields of <term corresp="#ix152">wheat</term> and <term corresp="#ix99">potatoes</term> in the 1920s. A trial of a <term corresp="#ix143">vaccine</term> follows the same plan, and gives the <term corresp="#ix27">control group</term> a placebo so that nobody knows who was treated.</p>
</div>
</div>
<div type="chapter" n="2" xml:id="s5">
<pb n="3" xml:id="page6" facs="little-statistics.pdf#page=6"/>
<fw type="pageNum">3</fw>
<head>Describing data</head>
<div type="section" n="2.1" xml:id="s5.1">
<head>Pictures</head>
<p>Look at the data before computing anything. A <term corresp="#ix6"><hi rend="bold">bar chart</hi></term> shows the <term corresp="#ix55">frequency</term> of each category. A <term corresp="#ix61"><hi rend="bold">histogram</hi></term> cuts the range of a <term corresp="#ix147">numerical variable</term> into <term corresp="#ix62">bins</term> and shows how many values fall in each. A long tail on one side is called <term corresp="#ix122"><hi rend="bold">skewness</hi></term>, and a value far from all the others is an <term corresp="#ix89"><hi rend="bold">outlier</hi></term>. <term corresp="#ix85">Florence Nightingale</term> used diagrams to persuade the British government that more of its soldiers died of disease than of wounds.</p>
</div>
<div type="section" n="2.2" xml:id="s5.2">
<head>The centre</head>
<p>The <term corresp="#ix77"><hi rend="bold">mean</hi></term>, or in full the <term corresp="#ix4 #ix77">arithmetic mean</term>, is the sum of the values divided by their number. If five days bring 0, 0, 2, 3 and 20 millimetres of <term corresp="#ix104">rainfall</term>, the <term corresp="#ix77">mean</term> of the <term corresp="#ix79">sample</term> is 5. The <term corresp="#ix81"><hi rend="bold">median</hi></term> is the middle value in order of size, here 2.1 The <term corresp="#ix83"><hi rend="bold">mode</hi></term> is the most frequent value, here 0. One <term corresp="#ix138">thunderstorm</term> has pulled the <term corresp="#ix77">mean</term> above four of the five days, while the <term corresp="#ix81">median</term> would be the same had the storm been ten times as heavy. A summary that resists <term corresp="#ix89">outliers</term> in this way is robust.</p>
<p>Other averages suit other questions. A <term corresp="#ix80 #ix77">weighted mean</term> lets some values count for more than others, and the <term corresp="#ix78 #ix77">geometric mean</term>, which averages <term corresp="#ix73">logarithms</term>, suits rates of growth.</p>
</div>
<div type="section" n="2.3" xml:id="s5.3">
<head>The spread</head>
<p>Two towns can share a <term corresp="#ix77">mean</term> <term corresp="#ix137">temperature</term> and have quite different <term corresp="#ix151">weather</term>, so we also need a measure of <term corresp="#ix36"><hi rend="bold">dispersion</hi></term>. The simplest is</p>
<p>1With an even number of values, the <term corresp="#ix81">median</term> is taken halfway between the two in the middle.</p>
<pb n="4" xml:id="page7" facs="little-statistics.pdf#page=7"/>
<fw type="header">Describing data</fw>
<fw type="pageNum">4</fw>
<p>the <term corresp="#ix107"><hi rend="bold">range</hi></term>, the largest value less the smallest. The <term corresp="#ix149"><hi rend="bold">variance</hi></term> is the mean of the squared distances from the mean; for the <term corresp="#ix150 #ix149">variance of a sample</term> we divide by one less than the number of values. Its <term corresp="#ix125">square root</term> is the <term corresp="#ix126"><hi rend="bold">standard deviation</hi></term>, which has the same unit as the data. A <term corresp="#ix129"><hi rend="bold">standard score</hi></term>, or <term corresp="#ix153">z-score</term>, says how many <term corresp="#ix126">standard deviations</term> a value lies above the mean.</p>
<p>A <term corresp="#ix94"><hi rend="bold">percentile</hi></term> is a value below which a given share of the data falls. The 25th, 50th and 75th are the <term corresp="#ix103">quartiles</term>, and the distance from the first to the third is the <term corresp="#ix68 #ix107"><hi rend="bold">interquartile range</hi></term>. The <term corresp="#ix17"><hi rend="bold">box plot</hi></term>, made popular by <term corresp="#ix140">John Tukey</term>, draws a box between those two <term corresp="#ix103">quartiles</term> with a line at the <term corresp="#ix81">median</term>.</p>
</div>
</div>
<div type="chapter" n="3" xml:id="s6">
<pb n="5" xml:id="page8" facs="little-statistics.pdf#page=8"/>
<fw type="pageNum">5</fw>
<head>Chance</head>
<div type="section" n="3.1" xml:id="s6.1">
<head>Probability</head>
<p>Toss a <term corresp="#ix23">coin</term>, roll <term corresp="#ix35">dice</term> or draw a <term corresp="#ix96">playing card</term>. The <term corresp="#ix121">set</term> of all possible outcomes is the <term corresp="#ix114"><hi rend="bold">sample space</hi></term>, and an <term corresp="#ix46"><hi rend="bold">event</hi></term> is a part of it. The <term corresp="#ix101"><hi rend="bold">probability</hi></term> of an <term corresp="#ix46">event</term> is a number from 0 to 1 that says how likely it is. When the outcomes are equally likely, finding it is a matter of counting. The number of <term corresp="#ix95">permutations</term>, or orders, of some objects is given by the <term corresp="#ix50">factorial</term>, and the number of ways to choose a few of them by the <term corresp="#ix13">binomial coefficient</term>. That is how we know that there are 2,598,960 hands in <term corresp="#ix97">poker</term>.</p>
<p>The <term corresp="#ix102 #ix101"><hi rend="bold">conditional probability</hi></term> of an <term corresp="#ix46">event</term> is its <term corresp="#ix101">probability</term> once we know that another has happened. When that knowledge changes nothing, the <term corresp="#ix46">events</term> show <term corresp="#ix66"><hi rend="bold">independence</hi></term>: a <term corresp="#ix111">roulette</term> wheel does not remember its last spin. <term corresp="#ix8">Bayes' theorem</term> turns a <term corresp="#ix102 #ix101">conditional probability</term> around. It explains why a positive test for a rare disease can still leave the patient more likely healthy than ill.</p>
</div>
<div type="section" n="3.2" xml:id="s6.2">
<head>Distributions</head>
<p>A <term corresp="#ix105"><hi rend="bold">random variable</hi></term> attaches a number to each outcome, and its <term corresp="#ix37"><hi rend="bold">distribution</hi></term> says how likely each number is. Its <term corresp="#ix48 #ix47"><hi rend="bold">expected value</hi></term>, or <term corresp="#ix47">expectation</term>, is the <term corresp="#ix77">mean</term> that it would have over very many repetitions. The <term corresp="#ix38 #ix37">binomial distribution</term> counts successes in a fixed number of <term corresp="#ix66">independent</term> trials, such as heads in ten tosses of a <term corresp="#ix23">coin</term>. The <term corresp="#ix41 #ix37">Poisson distribution</term> counts <term corresp="#ix46">events</term> that come <term corresp="#ix66">independently</term> at a steady rate, and describes the goals in a <term corresp="#ix54">football</term> match fairly well. The waiting time between such <term corresp="#ix46">events</term> has an <term corresp="#ix39 #ix37">exponential distribution</term>. In a <term corresp="#ix42 #ix37">uniform distribution</term> all values are equally likely, which letters in English are not: <term corresp="#ix84">Morse code</term> gives its shortest signal to the commonest one.</p>
<pb n="6" xml:id="page9" facs="little-statistics.pdf#page=9"/>
<fw type="header">Chance</fw>
<fw type="pageNum">6</fw>
<p>A continuous variable is described by a <term corresp="#ix56">function</term> called its <term corresp="#ix33">density</term>, and a probability is an <term corresp="#ix67">integral</term>, the area under that curve. The best known is the bell curve of the <term corresp="#ix40"><hi rend="bold">normal distribution</hi></term>, also called the <term corresp="#ix59">Gaussian distribution</term> after <term corresp="#ix58">Carl Friedrich Gauss</term>. About 68 per cent of its values lie within one <term corresp="#ix126">standard deviation</term> of the <term corresp="#ix77">mean</term>, and about 95 per cent within two.</p>
</div>
<div type="section" n="3.3" xml:id="s6.3">
<head>Large samples</head>
<p>The <term corresp="#ix69"><hi rend="bold">law of large numbers</hi></term> says that the <term corresp="#ix79 #ix77">mean of a sample</term> approaches the <term corresp="#ix48">expected value</term> as the sample grows. The <term corresp="#ix19 #ix71"><hi rend="bold">central limit theorem</hi></term> adds that, if the observations are independent and their <term corresp="#ix149">variance</term> is finite, the sample <term corresp="#ix77">mean</term> has nearly a <term corresp="#ix40">normal distribution</term> whatever the shape of the <term corresp="#ix98">population</term>. Both are statements about a <term corresp="#ix71">limit</term>, but a few dozen observations often come close.</p>
</div>
</div>
<div type="chapter" n="4" xml:id="s7">
<pb n="7" xml:id="page10" facs="little-statistics.pdf#page=10"/>
<fw type="pageNum">7</fw>
<head>Drawing conclusions</head>
<div type="section" n="4.1" xml:id="s7.1">
<head>Estimation</head>
<p>An <term corresp="#ix45"><hi rend="bold">estimator</hi></term> is a rule for guessing a <term corresp="#ix92">parameter</term> from a <term corresp="#ix112">sample</term>. Another <term corresp="#ix112">sample</term> would give another guess, and the <term corresp="#ix119 #ix112"><hi rend="bold">sampling distribution</hi></term> describes how the guesses vary. Its <term corresp="#ix126">standard deviation</term> is the <term corresp="#ix127"><hi rend="bold">standard error</hi></term>. To halve the <term corresp="#ix128 #ix127">standard error of the mean</term>, we need four times the <term corresp="#ix113 #ix112">sample size</term>. Where no formula is known, the <term corresp="#ix16"><hi rend="bold">bootstrap</hi></term> finds the <term corresp="#ix127">standard error</term> by drawing again and again from the <term corresp="#ix112">sample</term> itself.</p>
<p>A <term corresp="#ix24"><hi rend="bold">confidence interval</hi></term> is computed by a method that captures the <term corresp="#ix92">parameter</term> in a stated share of <term corresp="#ix112">samples</term>, usually 95 per cent. Half its width is the <term corresp="#ix75">margin of error</term>, about three percentage points for an <term corresp="#ix88">opinion poll</term> of a thousand people. For the mean of a small <term corresp="#ix112">sample</term> we use <term corresp="#ix133">Student's t-distribution</term>, whose shape depends on its <term corresp="#ix32">degrees of freedom</term>. <note place="foot" n="2">Student was the pen name of <term corresp="#ix60">William Gosset</term>, who met small <term corresp="#ix112">samples</term> while brewing <term corresp="#ix9">beer</term> in Dublin.</note> </p>
</div>
<div type="section" n="4.2" xml:id="s7.2">
<head>Tests</head>
<p>A <term corresp="#ix63"><hi rend="bold">hypothesis test</hi></term> starts from a <term corresp="#ix86"><hi rend="bold">null hypothesis</hi></term>, such as that a <term corresp="#ix23">coin</term> is fair, and an <term corresp="#ix1">alternative hypothesis</term>. The <term corresp="#ix91"><hi rend="bold">p-value</hi></term> is the <term corresp="#ix101">probability</term>, if the <term corresp="#ix86">null hypothesis</term> is true, of a result at least as extreme as ours. It is not the <term corresp="#ix101">probability</term> that the <term corresp="#ix86">null hypothesis</term> is true. When it falls below a level chosen in advance, we speak of <term corresp="#ix131">statistical significance</term>. Rejecting a true <term corresp="#ix86">null hypothesis</term> is a <term corresp="#ix141"><hi rend="bold">type I error</hi></term>, and keeping a false one is a <term corresp="#ix142"><hi rend="bold">type II error</hi></term>. The <term corresp="#ix100"><hi rend="bold">power</hi></term> of a test is its chance of detecting an effect that is really there, and it grows with the <term corresp="#ix43">effect size</term>.</p>
<pb n="8" xml:id="page11" facs="little-statistics.pdf#page=11"/>
<fw type="header">Drawing conclusions</fw>
<fw type="pageNum">8</fw>
<p>The <term corresp="#ix135">t-test</term> compares two <term corresp="#ix77">means</term>, for example the <term corresp="#ix14">blood pressure</term> of patients who drink <term corresp="#ix22">coffee</term> and of those who do not. <term corresp="#ix2">Analysis of variance</term>, or <term corresp="#ix3">ANOVA</term>, compares several. The <term corresp="#ix20">chi-squared test</term> of <term corresp="#ix93">Karl Pearson</term> compares the counts in a <term corresp="#ix26">contingency table</term> with those expected under <term corresp="#ix66">independence</term>. Whoever runs many <term corresp="#ix63">hypothesis tests</term> should expect a few to come out significant by luck alone.</p>
</div>
</div>
<div type="chapter" n="5" xml:id="s8">
<pb n="9" xml:id="page12" facs="little-statistics.pdf#page=12"/>
<fw type="pageNum">9</fw>
<head>Relationships</head>
<div type="section" n="5.1" xml:id="s8.1">
<head>Correlation</head>
<p>A <term corresp="#ix120"><hi rend="bold">scatter plot</hi></term> draws each case as a point, with one <term corresp="#ix144">variable</term> on each axis. The <term corresp="#ix30"><hi rend="bold">covariance</hi></term> is positive when the two tend to be large together. Dividing it by both <term corresp="#ix126">standard deviations</term> gives the <term corresp="#ix28"><hi rend="bold">correlation</hi></term>, which lies between −1 and 1 and measures how closely the points follow a straight line. <term corresp="#ix28">Correlation</term> is not <term corresp="#ix29">causation</term>. Sales of <term corresp="#ix65">ice cream</term> rise and fall with cases of <term corresp="#ix134">sunburn</term> because both follow the <term corresp="#ix151">weather</term>, another case of <term corresp="#ix25">confounding</term>.</p>
</div>
<div type="section" n="5.2" xml:id="s8.2">
<head>Regression</head>
<p><term corresp="#ix72"><hi rend="bold">Linear regression</hi></term> predicts a <term corresp="#ix148 #ix144">response variable</term> from an <term corresp="#ix146 #ix144">explanatory variable</term> by a straight line. Its <term corresp="#ix123">slope</term> is the change in the prediction for one unit of the <term corresp="#ix146 #ix144">explanatory variable</term>. A <term corresp="#ix109"><hi rend="bold">residual</hi></term> is an observed value less its prediction, and the method of <term corresp="#ix70"><hi rend="bold">least squares</hi></term> chooses the line that makes the sum of the squared <term corresp="#ix109">residuals</term> smallest. The solution is found by setting a <term corresp="#ix34">derivative</term> to zero, and with several <term corresp="#ix146 #ix144">explanatory variables</term> it is best written with a <term corresp="#ix76">matrix</term>. The <term corresp="#ix21">coefficient of determination</term> is the share of the <term corresp="#ix149">variance</term> that the line explains.</p>
<p><term corresp="#ix57">Francis Galton</term> noticed that very tall parents have children who are tall, but on average less so. This <term corresp="#ix108">regression toward the mean</term> appears wherever <term corresp="#ix28">correlation</term> is imperfect: the best <term corresp="#ix7">baseball</term> player of one season usually does worse in the next. When the response is yes or no, <term corresp="#ix74">logistic regression</term> takes the place of <term corresp="#ix72">linear regression</term>. Any model with too many terms risks <term corresp="#ix90">overfitting</term>, which means that it follows the accidents of one <term corresp="#ix31">data set</term> and predicts the next one badly.</p>
</div>
</div>
</body>
<back>
<div type="index" xml:id="s9">
<pb n="10" xml:id="page13" facs="little-statistics.pdf#page=13"/>
<fw type="pageNum">10</fw>
<head>Index</head>
<list type="index">
<item xml:id="ix1"><term>alternative hypothesis</term> <ref type="page" n="7" target="#page10">7</ref></item>
<item xml:id="ix2"><term>analysis of variance</term> <ref type="page" n="8" target="#page11">8</ref></item>
<item xml:id="ix3"><term>ANOVA</term> <ref type="page" n="8" target="#page11">8</ref></item>
<item xml:id="ix4"><term>arithmetic mean</term> <ref type="page" n="3" target="#page6">3</ref></item>
<item xml:id="ix5"><term>average</term> <ref type="see" target="#ix77">mean</ref></item>
<item xml:id="ix6"><term>bar chart</term> <ref type="page" n="3" target="#page6">3</ref></item>
<item xml:id="ix7"><term>baseball</term> <ref type="page" n="9" target="#page12">9</ref></item>
<item xml:id="ix8"><term>Bayes' theorem</term> <ref type="page" n="5" target="#page8">5</ref></item>
<item xml:id="ix9"><term>beer</term> <ref type="page" n="7" target="#page10">7</ref></item>
<item xml:id="ix10"><term>bell curve</term> <ref type="see" target="#ix40">distribution, normal</ref></item>
<item xml:id="ix11"><term>bias</term> <ref type="page" n="1" target="#page4">1</ref>
<list>
<item xml:id="ix12"><term key="selection bias">selection</term> <ref type="page" n="1" target="#page4">1</ref></item>
</list></item>
<item xml:id="ix13"><term>binomial coefficient</term> <ref type="page" n="5" target="#page8">5</ref></item>
<item xml:id="ix14"><term>blood pressure</term> <ref type="page" n="8" target="#page11">8</ref></item>
<item xml:id="ix15"><term>blood type</term> <ref type="page" n="1" target="#page4">1</ref></item>
<item xml:id="ix16"><term>bootstrap</term> <ref type="page" n="7" target="#page10">7</ref></item>
<item xml:id="ix17"><term>box plot</term> <ref type="page" n="4" target="#page7">4</ref></item>
<item xml:id="ix18"><term>census</term> <ref type="page" n="1" target="#page4">1</ref></item>
<item xml:id="ix19"><term>central limit theorem</term> <ref type="page" n="6" target="#page9">6</ref></item>
<item xml:id="ix20"><term>chi-squared test</term> <ref type="page" n="8" target="#page11">8</ref></item>
<item xml:id="ix21"><term>coefficient of determination</term> <ref type="page" n="9" target="#page12">9</ref></item>
<item xml:id="ix22"><term>coffee</term> <ref type="page" n="8" target="#page11">8</ref></item>
<item xml:id="ix23"><term>coin</term> <ref type="page" n="5" target="#page8">5</ref> <ref type="page" n="7" target="#page10">7</ref></item>
<item xml:id="ix24"><term>confidence interval</term> <ref type="page" n="7" target="#page10">7</ref></item>
<item xml:id="ix25"><term>confounding</term> <ref type="page" n="2" target="#page5">2</ref> <ref type="page" n="9" target="#page12">9</ref></item>
<item xml:id="ix26"><term>contingency table</term> <ref type="page" n="8" target="#page11">8</ref></item>
<item xml:id="ix27"><term>control group</term> <ref type="page" n="2" target="#page5">2</ref></item>
<item xml:id="ix28"><term>correlation</term> <ref type="page" n="9" target="#page12">9</ref> <ref type="see-also" target="#ix72">linear regression</ref>
<list>
<item xml:id="ix29"><term key="correlation and causation">and causation</term> <ref type="page" n="9" target="#page12">9</ref></item>
</list></item>
<item xml:id="ix30"><term>covariance</term> <ref type="page" n="9" target="#page12">9</ref></item>
<item xml:id="ix31"><term>data set</term> <ref type="page" n="1" target="#page4">1</ref> <ref type="page" n="9" target="#page12">9</ref></item>
<item xml:id="ix32"><term>degrees of freedom</term> <ref type="page" n="7" target="#page10">7</ref></item>
<item xml:id="ix33"><term>density</term> <ref type="page" n="6" target="#page9">6</ref></item>
<item xml:id="ix34"><term>derivative</term> <ref type="page" n="9" target="#page12">9</ref></item>
<item xml:id="ix35"><term>dice</term> <ref type="page" n="5" target="#page8">5</ref></item>
<item xml:id="ix36"><term>dispersion</term> <ref type="page" n="3" target="#page6">3</ref></item>
<item xml:id="ix37"><term>distribution</term> <ref type="page" n="5" target="#page8">5</ref>
<list>
<item xml:id="ix38"><term key="binomial distribution">binomial</term> <ref type="page" n="5" target="#page8">5</ref></item>
<item xml:id="ix39"><term key="exponential distribution">exponential</term> <ref type="page" n="5" target="#page8">5</ref></item>
<item xml:id="ix40"><term key="normal distribution">normal</term> <ref type="page" n="6" target="#page9">6</ref></item>
<item xml:id="ix41"><term key="Poisson distribution">Poisson</term> <ref type="page" n="5" target="#page8">5</ref></item>
<item xml:id="ix42"><term key="uniform distribution">uniform</term> <ref type="page" n="5" target="#page8">5</ref></item>
</list></item>
<item xml:id="ix43"><term>effect size</term> <ref type="page" n="7" target="#page10">7</ref></item>
<item xml:id="ix44"><term>election</term> <ref type="page" n="1" target="#page4">1</ref></item>
<item xml:id="ix45"><term>estimator</term> <ref type="page" n="7" target="#page10">7</ref></item>
<item xml:id="ix46"><term>event</term> <ref type="page" n="5" target="#page8">5</ref></item>
<item xml:id="ix47"><term>expectation</term> <ref type="page" n="5" target="#page8">5</ref></item>
<item xml:id="ix48"><term>expected value</term> <ref type="page" n="5-6" target="#page8 #page9">5–6</ref></item>
<item xml:id="ix49"><term>experiment</term> <ref type="page" n="2" target="#page5">2</ref></item>
<item xml:id="ix50"><term>factorial</term> <ref type="page" n="5" target="#page8">5</ref></item>
<item xml:id="ix51"><term>false positive</term> <ref type="see" target="#ix141">type I error</ref></item>
<item xml:id="ix52"><term>fertilizer</term> <ref type="page" n="2" target="#page5">2</ref></item>
<item xml:id="ix53"><term key="Ronald Fisher">Fisher, Ronald</term> <ref type="page" n="2" target="#page5">2</ref></item>
<item xml:id="ix54"><term>football</term> <ref type="page" n="5" target="#page8">5</ref></item>
<item xml:id="ix55"><term>frequency</term> <ref type="page" n="3" target="#page6">3</ref></item>
<item xml:id="ix56"><term>function</term> <ref type="page" n="6" target="#page9">6</ref></item>
<item xml:id="ix57"><term key="Francis Galton">Galton, Francis</term> <ref type="page" n="9" target="#page12">9</ref></item>
<item xml:id="ix58"><term key="Carl Friedrich Gauss">Gauss, Carl Friedrich</term> <ref type="page" n="6" target="#page9">6</ref></item>
<item xml:id="ix59"><term>Gaussian distribution</term> <ref type="page" n="6" target="#page9">6</ref></item>
<item xml:id="ix60"><term key="William Gosset">Gosset, William</term> <ref type="page" n="7" target="#page10">7</ref></item>
<item xml:id="ix61"><term>histogram</term> <ref type="page" n="3" target="#page6">3</ref>
<list>
<item xml:id="ix62"><term key="bins of histogram">bins of</term> <ref type="page" n="3" target="#page6">3</ref></item>
</list></item>
<item xml:id="ix63"><term>hypothesis test</term> <ref type="page" n="7-8" target="#page10 #page11">7–8</ref>
<list>
<item xml:id="ix64"><term key="repeated hypothesis test">repeated</term> <ref type="page" n="8" target="#page11">8</ref></item>
</list></item>
<item xml:id="ix65"><term>ice cream</term> <ref type="page" n="9" target="#page12">9</ref></item>
<item xml:id="ix66"><term>independence</term> <ref type="page" n="5" target="#page8">5</ref> <ref type="page" n="8" target="#page11">8</ref></item>
<item xml:id="ix67"><term>integral</term> <ref type="page" n="6" target="#page9">6</ref></item>
<item xml:id="ix68"><term>interquartile range</term> <ref type="page" n="4" target="#page7">4</ref></item>
<item xml:id="ix69"><term>law of large numbers</term> <ref type="page" n="6" target="#page9">6</ref></item>
<item xml:id="ix70"><term>least squares</term> <ref type="page" n="9" target="#page12">9</ref></item>
<item xml:id="ix71"><term>limit</term> <ref type="page" n="6" target="#page9">6</ref></item>
<item xml:id="ix72"><term>linear regression</term> <ref type="page" n="9" target="#page12">9</ref></item>
<item xml:id="ix73"><term>logarithm</term> <ref type="page" n="3" target="#page6">3</ref></item>
<item xml:id="ix74"><term>logistic regression</term> <ref type="page" n="9" target="#page12">9</ref></item>
<item xml:id="ix75"><term>margin of error</term> <ref type="page" n="7" target="#page10">7</ref></item>
<item xml:id="ix76"><term>matrix</term> <ref type="page" n="9" target="#page12">9</ref></item>
<item xml:id="ix77"><term>mean</term> <ref type="page" n="3" target="#page6">3</ref> <ref type="page" n="5-6" target="#page8 #page9">5–6</ref> <ref type="page" n="8" target="#page11">8</ref> <ref type="see-also" target="#ix81">median</ref>
<list>
<pb n="11" xml:id="page14" facs="little-statistics.pdf#page=14"/>
<fw type="header">Little Statistics</fw>
<fw type="pageNum">11</fw>
<item xml:id="ix78"><term key="geometric mean">geometric</term> <ref type="page" n="3" target="#page6">3</ref></item>
<item xml:id="ix79"><term key="mean of a sample">of a sample</term> <ref type="page" n="3" target="#page6">3</ref> <ref type="page" n="6" target="#page9">6</ref></item>
<item xml:id="ix80"><term key="weighted mean">weighted</term> <ref type="page" n="3" target="#page6">3</ref></item>
</list></item>
<item xml:id="ix81"><term>median</term> <ref type="page" n="3-4" target="#page6 #page7">3–4</ref></item>
<item xml:id="ix82"><term>missing data</term> <ref type="page" n="1" target="#page4">1</ref></item>
<item xml:id="ix83"><term>mode</term> <ref type="page" n="3" target="#page6">3</ref></item>
<item xml:id="ix84"><term>Morse code</term> <ref type="page" n="5" target="#page8">5</ref></item>
<item xml:id="ix85"><term key="Florence Nightingale">Nightingale, Florence</term> <ref type="page" n="3" target="#page6">3</ref></item>
<item xml:id="ix86"><term>null hypothesis</term> <ref type="page" n="7" target="#page10">7</ref></item>
<item xml:id="ix87"><term>observational study</term> <ref type="page" n="2" target="#page5">2</ref></item>
<item xml:id="ix88"><term>opinion poll</term> <ref type="page" n="1" target="#page4">1</ref> <ref type="page" n="7" target="#page10">7</ref></item>
<item xml:id="ix89"><term>outlier</term> <ref type="page" n="3" target="#page6">3</ref></item>
<item xml:id="ix90"><term>overfitting</term> <ref type="page" n="9" target="#page12">9</ref></item>
<item xml:id="ix91"><term>p-value</term> <ref type="page" n="7" target="#page10">7</ref></item>
<item xml:id="ix92"><term>parameter</term> <ref type="page" n="1" target="#page4">1</ref> <ref type="page" n="7" target="#page10">7</ref></item>
<item xml:id="ix93"><term key="Karl Pearson">Pearson, Karl</term> <ref type="page" n="8" target="#page11">8</ref></item>
<item xml:id="ix94"><term>percentile</term> <ref type="page" n="4" target="#page7">4</ref></item>
<item xml:id="ix95"><term>permutation</term> <ref type="page" n="5" target="#page8">5</ref></item>
<item xml:id="ix96"><term>playing card</term> <ref type="page" n="5" target="#page8">5</ref></item>
<item xml:id="ix97"><term>poker</term> <ref type="page" n="5" target="#page8">5</ref></item>
<item xml:id="ix98"><term>population</term> <ref type="page" n="1" target="#page4">1</ref> <ref type="page" n="6" target="#page9">6</ref></item>
<item xml:id="ix99"><term>potato</term> <ref type="page" n="2" target="#page5">2</ref></item>
<item xml:id="ix100"><term>power</term> <ref type="page" n="7" target="#page10">7</ref></item>
<item xml:id="ix101"><term>probability</term> <ref type="page" n="5" target="#page8">5</ref> <ref type="page" n="7" target="#page10">7</ref>
<list>
<item xml:id="ix102"><term key="conditional probability">conditional</term> <ref type="page" n="5" target="#page8">5</ref></item>
</list></item>
<item xml:id="ix103"><term>quartile</term> <ref type="page" n="4" target="#page7">4</ref></item>
<item xml:id="ix104"><term>rainfall</term> <ref type="page" n="1" target="#page4">1</ref> <ref type="page" n="3" target="#page6">3</ref></item>
<item xml:id="ix105"><term>random variable</term> <ref type="page" n="5" target="#page8">5</ref></item>
<item xml:id="ix106"><term>randomization</term> <ref type="page" n="2" target="#page5">2</ref></item>
<item xml:id="ix107"><term>range</term> <ref type="page" n="4" target="#page7">4</ref></item>
<item xml:id="ix108"><term>regression toward the mean</term> <ref type="page" n="9" target="#page12">9</ref></item>
<item xml:id="ix109"><term>residual</term> <ref type="page" n="9" target="#page12">9</ref></item>
<item xml:id="ix110"><term>robust statistics</term> <ref type="page" n="3" target="#page6">3</ref></item>
<item xml:id="ix111"><term>roulette</term> <ref type="page" n="5" target="#page8">5</ref></item>
<item xml:id="ix112"><term>sample</term> <ref type="page" n="1" target="#page4">1</ref> <ref type="page" n="7" target="#page10">7</ref></item>
<item xml:id="ix113"><term>sample size</term> <ref type="page" n="1" target="#page4">1</ref> <ref type="page" n="7" target="#page10">7</ref></item>
<item xml:id="ix114"><term>sample space</term> <ref type="page" n="5" target="#page8">5</ref></item>
<item xml:id="ix115"><term>sampling</term> <ref type="page" n="1" target="#page4">1</ref>
<list>
<item xml:id="ix116"><term key="cluster sampling">cluster</term> <ref type="page" n="1" target="#page4">1</ref></item>
<item xml:id="ix117"><term key="simple random sampling">simple random</term> <ref type="page" n="1" target="#page4">1</ref></item>
<item xml:id="ix118"><term key="stratified sampling">stratified</term> <ref type="page" n="1" target="#page4">1</ref></item>
</list></item>
<item xml:id="ix119"><term>sampling distribution</term> <ref type="page" n="7" target="#page10">7</ref></item>
<item xml:id="ix120"><term>scatter plot</term> <ref type="page" n="9" target="#page12">9</ref></item>
<item xml:id="ix121"><term>set</term> <ref type="page" n="5" target="#page8">5</ref></item>
<item xml:id="ix122"><term>skewness</term> <ref type="page" n="3" target="#page6">3</ref></item>
<item xml:id="ix123"><term>slope</term> <ref type="page" n="9" target="#page12">9</ref></item>
<item xml:id="ix124"><term>spread</term> <ref type="see" target="#ix36">dispersion</ref></item>
<item xml:id="ix125"><term>square root</term> <ref type="page" n="4" target="#page7">4</ref></item>
<item xml:id="ix126"><term>standard deviation</term> <ref type="page" n="4" target="#page7">4</ref> <ref type="page" n="6-7" target="#page9 #page10">6–7</ref> <ref type="page" n="9" target="#page12">9</ref> <ref type="see-also" target="#ix127">standard error</ref></item>
<item xml:id="ix127"><term>standard error</term> <ref type="page" n="7" target="#page10">7</ref>
<list>
<item xml:id="ix128"><term key="standard error of the mean">of the mean</term> <ref type="page" n="7" target="#page10">7</ref></item>
</list></item>
<item xml:id="ix129"><term>standard score</term> <ref type="page" n="4" target="#page7">4</ref></item>
<item xml:id="ix130"><term>statistic</term> <ref type="page" n="1" target="#page4">1</ref></item>
<item xml:id="ix131"><term>statistical significance</term> <ref type="page" n="7" target="#page10">7</ref></item>
<item xml:id="ix132"><term>statistics</term> <ref type="page" n="1" target="#page4">1</ref></item>
<item xml:id="ix133"><term>Student's t-distribution</term> <ref type="page" n="7" target="#page10">7</ref></item>
<item xml:id="ix134"><term>sunburn</term> <ref type="page" n="9" target="#page12">9</ref></item>
<item xml:id="ix135"><term>t-test</term> <ref type="page" n="8" target="#page11">8</ref></item>
<item xml:id="ix136"><term>telephone</term> <ref type="page" n="1" target="#page4">1</ref></item>
<item xml:id="ix137"><term>temperature</term> <ref type="page" n="1" target="#page4">1</ref> <ref type="page" n="3" target="#page6">3</ref></item>
<item xml:id="ix138"><term>thunderstorm</term> <ref type="page" n="3" target="#page6">3</ref></item>
<item xml:id="ix139"><term>tomato</term> <ref type="page" n="2" target="#page5">2</ref></item>
<item xml:id="ix140"><term key="John Tukey">Tukey, John</term> <ref type="page" n="4" target="#page7">4</ref></item>
<item xml:id="ix141"><term>type I error</term> <ref type="page" n="7" target="#page10">7</ref></item>
<item xml:id="ix142"><term>type II error</term> <ref type="page" n="7" target="#page10">7</ref></item>
<item xml:id="ix143"><term>vaccine</term> <ref type="page" n="2" target="#page5">2</ref></item>
<item xml:id="ix144"><term>variable</term> <ref type="page" n="1" target="#page4">1</ref> <ref type="page" n="9" target="#page12">9</ref>
<list>
<item xml:id="ix145"><term key="categorical variable">categorical</term> <ref type="page" n="1" target="#page4">1</ref></item>
<item xml:id="ix146"><term key="explanatory variable">explanatory</term> <ref type="page" n="9" target="#page12">9</ref></item>
<item xml:id="ix147"><term key="numerical variable">numerical</term> <ref type="page" n="1" target="#page4">1</ref> <ref type="page" n="3" target="#page6">3</ref></item>
<item xml:id="ix148"><term key="response variable">response</term> <ref type="page" n="9" target="#page12">9</ref></item>
</list></item>
<item xml:id="ix149"><term>variance</term> <ref type="page" n="4" target="#page7">4</ref> <ref type="page" n="6" target="#page9">6</ref> <ref type="page" n="9" target="#page12">9</ref> <ref type="see-also" target="#ix2">analysis of variance</ref>
<list>
<item xml:id="ix150"><term key="variance of a sample">of a sample</term> <ref type="page" n="4" target="#page7">4</ref></item>
</list></item>
<item xml:id="ix151"><term>weather</term> <ref type="page" n="3" target="#page6">3</ref> <ref type="page" n="9" target="#page12">9</ref></item>
<item xml:id="ix152"><term>wheat</term> <ref type="page" n="2" target="#page5">2</ref></item>
<item xml:id="ix153"><term>z-score</term> <ref type="page" n="4" target="#page7">4</ref></item>
</list>
</div>
</back>
</text>
</TEI>
<!-- kgtools sha256 75cc82c209dc96d6498db3e3fb329e11255f1c54960f49f7fae96c13847c006d -->
