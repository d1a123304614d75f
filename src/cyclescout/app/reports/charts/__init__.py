"""The data of each chart. `assets/charts.js` draws them."""
