// Import this first: the theme reads the environment once, as it loads.
process.env.FORCE_COLOR = '1';
